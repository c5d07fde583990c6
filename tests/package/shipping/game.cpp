// Every kind of machine must run the same whether or not the instrumentation is compiled in.
#include <statelens/machine.hpp>
#include <statelens/statelens.hpp>

enum class Door : unsigned char { Closed, Open };

static_assert(statelens::instrumented || sizeof(statelens::Tracked<Door>) == sizeof(Door));

int main() {
  statelens::Tracked<Door> door{"Front door", Door::Closed};
  door = Door::Open;

  statelens::Probe probe{"Player", {"Idle", "Run"}};
  probe.transition("move", "Run");
  const bool probe_is_neutral = probe.allows("Idle") && probe.check("yes", true) && !probe.check("no", false);

  int opened = 0;
  statelens::ChartBuilder<int, Door> chart{"Gate"};
  chart.state(Door::Closed).on("push", Door::Open);
  chart.state(Door::Open).on_enter([](int& count) { ++count; });
  chart.initial(Door::Closed);
  statelens::Machine<int, Door> gate{chart.build(), opened};
  gate.start();
  gate.send("push");

  const bool running = statelens::frame(0.01) && statelens::step(0.01);
  return running && probe_is_neutral && door == Door::Open && gate.state() == Door::Open && opened == 1 ? 0 : 1;
}
