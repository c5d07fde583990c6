// One line of the history: an event, or the repeats of one.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "statelens/timeline/timeline.hpp"

namespace statelens::ui {

struct RowWords {
  std::string time;
  std::string frame;
  std::string machine;
  /// The ancestors of the state entered or left, which `what` goes on from: `Alive/Moving/`.
  std::string path;
  std::string what;
  std::string source;
};

struct Row {
  explicit Row(const Event& event);

  /// Whether repeats of it are folded. Those that are not end the folding of what came before them.
  [[nodiscard]] bool foldable() const { return foldable_; }
  [[nodiscard]] bool repeats(const Row& other) const;
  [[nodiscard]] bool holds(const Event& event) const;
  void absorb(const Row& repeat);

  /// Made when first asked for.
  [[nodiscard]] const RowWords& words(const Timeline& timeline) const;
  /// For the clipboard, with tabs between the columns.
  [[nodiscard]] std::string line(const Timeline& timeline) const;
  /// For a tooltip.
  [[nodiscard]] std::string details(const Timeline& timeline) const;

  /// Without its data.
  Event first;
  Seq last;
  std::uint64_t count = 1;

 private:
  std::size_t data_hash_ = 0;
  bool foldable_ = false;
  mutable std::optional<RowWords> words_;
};

}  // namespace statelens::ui
