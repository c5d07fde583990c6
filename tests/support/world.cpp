#include "support/world.hpp"

#include "statelens/timeline/describe.hpp"

namespace statelens::testing {
namespace {

std::vector<Event> events_after(const Timeline& timeline, Seq seq, MachineId machine) {
  std::vector<Event> events;
  for (auto event = timeline.next(seq, machine); event; event = timeline.next(event->seq, machine))
    events.push_back(*event);
  return events;
}

std::vector<std::string> lines_after(const Timeline& timeline, Seq seq, MachineId machine) {
  std::vector<std::string> lines;
  for (const Event& event : events_after(timeline, seq, machine)) {
    if (event.kind == EventKind::Create || event.kind == EventKind::Destroy) continue;
    lines.push_back(std::string(title_of(event.kind)) + " " +
                    describe(event, timeline.machine(event.machine), timeline.catalog()));
  }
  return lines;
}

}  // namespace

const Timeline& World::timeline() {
  live.refresh();
  return live.timeline();
}

std::vector<Event> World::events(MachineId machine) { return events_after(timeline(), Seq::None, machine); }

std::vector<std::string> World::lines(MachineId machine) { return lines_after(timeline(), Seq::None, machine); }

std::vector<std::string> World::new_lines() {
  auto lines = lines_after(timeline(), seen_, MachineId::None);
  seen_ = live.timeline().last_seq();
  return lines;
}

std::string World::state(MachineId machine) {
  const MachineInfo* info = timeline().machine(machine);
  return info != nullptr ? describe(info->active, *info, live.timeline().catalog()) : "(no such machine)";
}

Reply World::apply(Command command) {
  const auto answer = std::make_shared<Reply>(Reply{false, "(no reply)"});
  live.submit(std::move(command), [answer](const Reply& reply) { *answer = reply; });
  frame();
  return *answer;
}

Reply World::force(MachineId machine, std::string_view state, CommandKind kind) {
  const MachineInfo* info = timeline().machine(machine);
  const StateId id = info != nullptr ? live.timeline().catalog().chart(info->chart)->find(state) : StateId::None;
  return apply({.kind = kind, .machine = machine, .state = id});
}

Reply World::send(MachineId machine, std::string_view trigger) {
  return apply({.kind = CommandKind::Send, .machine = machine, .name = std::string(trigger)});
}

std::vector<std::string> awkward_names() {
  return {"待機",   "50%s done",   "a##b", "=1+1", "\"; x", "", "bad \xFF\xC0 bytes", std::string(10'000, 'x'),
          "{} {0}", "two\nlines\\"};
}

}  // namespace statelens::testing
