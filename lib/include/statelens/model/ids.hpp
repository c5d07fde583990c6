// The distinct id types that events are made of.
#pragma once

#include <cstddef>
#include <cstdint>

namespace statelens {

/// An event's place in its run. The first is 1, and none is skipped.
enum class Seq : std::uint64_t { None = 0, Last = UINT64_MAX };
/// One instance. Never reused within a run.
enum class MachineId : std::uint32_t { None = 0 };
/// A kind of machine.
enum class ChartId : std::uint16_t { None = UINT16_MAX };
/// An index into a chart's states. A parent's is lower than its children's.
enum class StateId : std::uint16_t { None = UINT16_MAX };
/// The name of a trigger, a guard or a value.
enum class NameId : std::uint16_t { None = 0 };
/// A source file and line.
enum class SiteId : std::uint16_t { None = 0 };
/// A small number, passed on to a later thread once its own has ended.
enum class ThreadId : std::uint16_t {};
/// The first frame is 0.
enum class Frame : std::uint64_t {};

/// The number behind an id.
template <class Id>
[[nodiscard]] constexpr auto raw(Id id) noexcept {
  return static_cast<__underlying_type(Id)>(id);
}

}  // namespace statelens
