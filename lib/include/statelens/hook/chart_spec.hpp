// How a machine describes its states and edges to the recorder. All of it is copied by the call that takes it.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "statelens/hook/name.hpp"
#include "statelens/model/kinds.hpp"
#include "statelens/model/time.hpp"

namespace statelens {

/// See StateInfo for the meaning of each field.
struct StateSpec {
  std::string_view name{};
  /// An earlier entry of the same list.
  StateId parent = StateId::None;
  StateKind kind = StateKind::Basic;
  bool initial = false;
  bool resting = false;
  GameTime limit{};
};

/// See EdgeInfo for the meaning of each field.
struct EdgeSpec {
  StateId from = StateId::None;
  StateId to = StateId::None;
  EdgeKind kind = EdgeKind::Trigger;
  Name trigger{};
  Name guard{};
  GameTime after{};
  Site site = Site::none();
};

/// Machines with equal descriptions are of one kind.
struct ChartSpec {
  std::string_view name{};
  std::span<const StateSpec> states{};
  std::span<const EdgeSpec> edges{};
  /// The game's own number for each state. If empty, that is its place in `states`.
  std::span<const std::int64_t> numbers{};
  /// See Schema::closed.
  bool closed = false;
};

}  // namespace statelens
