// Where a machine is, as plain data for a saved game.
#pragma once

#include <string>
#include <vector>

#include "statelens/model/time.hpp"

namespace statelens {

/// It goes by names, so it still fits a chart that has gained states or been reordered.
struct Configuration {
  struct Active {
    std::string state{};
    GameTime elapsed{};
    friend bool operator==(const Active&, const Active&) = default;
  };
  struct Remembered {
    /// A history state.
    std::string history{};
    std::vector<std::string> states{};
    friend bool operator==(const Remembered&, const Remembered&) = default;
  };

  /// Empty for a machine that is not running.
  std::vector<Active> active{};
  std::vector<Remembered> remembered{};

  friend bool operator==(const Configuration&, const Configuration&) = default;
};

/// Whether `Machine::restore` runs exit and entry actions.
enum class Actions { Skip, Run };

}  // namespace statelens
