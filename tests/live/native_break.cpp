// A game with a breakpoint that asks for the native debugger. native_break.cmake runs it with one and without.
#include <cstdio>

#include "statelens/live/live.hpp"
#include "statelens/statelens.hpp"

namespace {

enum class Move { Idle, Fall };

[[gnu::noinline]] void walk_off_the_ledge(statelens::Tracked<Move>& move) {
  move = Move::Fall;
  std::puts("fell");
}

}  // namespace

int main() {
  statelens::Tracked<Move> move{"Player", Move::Idle};
  statelens::default_live().submit(
      {.kind = statelens::CommandKind::AddBreakpoint, .breakpoint = {.state = "Fall", .native = true}});
  statelens::frame(0);
  walk_off_the_ledge(move);
  std::puts(statelens::frame(0) ? "running" : "paused");
}
