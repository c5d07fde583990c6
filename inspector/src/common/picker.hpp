// The contents of a popup that picks one of many names.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "statelens/timeline/timeline.hpp"

namespace statelens::ui {

class Picker {
 public:
  struct Choice {
    std::string name{};
    /// Gives it a swatch.
    StateId state = StateId::None;
    /// Shown in place of an empty name.
    const char* otherwise = nullptr;
  };
  using Choices = std::vector<Choice>;

  /// Call it inside a popup. `list` is asked when that opens. With `free_text`, what is typed can be picked too.
  std::optional<Choice> draw(const std::function<Choices()>& list, bool free_text = false);

 private:
  void narrow();

  Choices choices_;
  std::vector<std::size_t> matches_;
  std::string search_;
  std::ptrdiff_t top_ = 0;
  float width_ = 0;
};

/// Each by its path.
[[nodiscard]] Picker::Choices state_choices(const Schema& chart);
/// Those that the chart declares, and those that `machine`, unless it is None, has had of late.
/// With `sendable`, not conditions or timeouts.
[[nodiscard]] Picker::Choices trigger_choices(const Timeline& timeline, const Schema& chart, MachineId machine,
                                              bool sendable);

/// A button that looks like a combo box, and opens the popup of the same `id`. True while that is open: end it then.
bool begin_drop_down(const char* id, std::string_view words, float most_width);
[[nodiscard]] float drop_down_width(std::string_view words, float most_width);

}  // namespace statelens::ui
