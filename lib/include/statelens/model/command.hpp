// What a panel or a script can ask of a game, and what is in force because of it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "statelens/model/ids.hpp"
#include "statelens/model/time.hpp"
#include "statelens/model/value.hpp"

namespace statelens {

enum class BreakpointId : std::uint32_t { None = 0 };
/// Who sent a command, so that what they set can be lifted when they leave.
enum class ClientId : std::uint32_t { Local = 0 };

enum class BreakOn : std::uint8_t { Enter, Exit, Edge, Trigger, Unhandled, TooLong };

/// It goes by names, so that it can be set before its machines exist and be kept between runs.
/// An empty name, or None, matches any.
struct Breakpoint {
  BreakOn on = BreakOn::Enter;
  std::string chart{};
  std::string machine_name{};
  MachineId machine = MachineId::None;
  /// The state entered, left or stayed in, or where an Edge starts.
  std::string state{};
  /// Where an Edge ends.
  std::string target{};
  std::string trigger{};
  /// Of TooLong.
  GameTime limit{};
  /// It breaks on this match and on every later one.
  std::uint32_t from_hit = 1;
  /// Also stop inside the call that caused it, if a native debugger is attached.
  bool native = false;

  friend bool operator==(const Breakpoint&, const Breakpoint&) = default;
};

/// The numbers are stored in files: add to the end only. The first six are recorded as events of their machine.
enum class CommandKind : std::uint8_t {
  Force,             ///< machine, state
  Hold,              ///< machine, state: force it, unless it is active, then let nothing leave it
  Release,           ///< machine
  Send,              ///< machine, name
  Override,          ///< machine, name, value: a bool, or empty to lift it
  Edit,              ///< machine, name, value
  LiftAll,           ///< every hold and override, whoever set it
  AddBreakpoint,     ///< breakpoint
  RemoveBreakpoint,  ///< breakpoint_id
  Pause,
  Resume,
  NextFrame,       ///< run one frame, then pause
  NextTransition,  ///< run until `machine` (None: any) enters a state, then pause
};

namespace detail {
inline constexpr std::uint8_t command_kind_count = 13;
}

struct Command {
  CommandKind kind = CommandKind::Pause;
  MachineId machine = MachineId::None;
  StateId state = StateId::None;
  std::string name{};
  Value value{};
  Breakpoint breakpoint{};
  BreakpointId breakpoint_id = BreakpointId::None;

  friend bool operator==(const Command&, const Command&) = default;
};

struct Reply {
  bool applied = false;
  /// Why it was refused.
  std::string message{};
};

/// Everything by which the debugger is changing what the game does.
struct Controls {
  struct Hold {
    MachineId machine = MachineId::None;
    StateId state = StateId::None;
    ClientId by = ClientId::Local;
    friend bool operator==(const Hold&, const Hold&) = default;
  };
  struct Override {
    MachineId machine = MachineId::None;
    NameId guard = NameId::None;
    bool result = false;
    ClientId by = ClientId::Local;
    friend bool operator==(const Override&, const Override&) = default;
  };
  struct Armed {
    BreakpointId id = BreakpointId::None;
    Breakpoint breakpoint;
    std::uint64_t hits = 0;
    ClientId by = ClientId::Local;
    friend bool operator==(const Armed&, const Armed&) = default;
  };
  /// The last time that a breakpoint, or NextTransition (with no breakpoint), paused the game.
  struct Stop {
    /// Goes up with each stop; zero before the first.
    std::uint64_t count = 0;
    BreakpointId breakpoint = BreakpointId::None;
    MachineId machine = MachineId::None;
    Seq event = Seq::None;
    friend bool operator==(const Stop&, const Stop&) = default;
  };

  bool paused = false;
  std::vector<Hold> holds;
  std::vector<Override> overrides;
  std::vector<Armed> breakpoints;
  Stop stop;

  friend bool operator==(const Controls&, const Controls&) = default;
};

/// In lower case: `force`.
[[nodiscard]] std::string_view to_text(CommandKind kind);

}  // namespace statelens
