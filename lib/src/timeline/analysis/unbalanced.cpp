#include "timeline/analysis/unbalanced.hpp"

#include "statelens/timeline/describe.hpp"
#include "timeline/analysis/words.hpp"

namespace statelens::detail::analysis {
namespace {

template <class Fault>
void report(Judge& judge, const Case& at, StateId state, Fault fault) {
  if (at.event.forced || !judge.is_certain(at.record)) return;
  const bool entering = at.event.kind == EventKind::Enter;
  const Sighting sighting{.subject = {FindingKind::Unbalanced, at.chart.id, raw(state) * 2U + (entering ? 1U : 0U)},
                          .states = {&state, 1},
                          .event = at.event.seq,
                          .at = at.event.at};
  judge.ledger.raise(sighting, at.machine, [&] {
    const std::string site = describe(at.event.site, judge.catalog);
    return named(at.machine.name) + (entering ? " entered " : " left ") +
           named(at.chart.schema->name_of(at.event.state)) + " at " + when(at.event.at) + fault() +
           (site.empty() ? "." : ", in " + named(site) + '.');
  });
}

}  // namespace

void report_missed_exit(Judge& judge, const Case& at, StateId state) {
  report(judge, at, state, [&] { return " with no Exit from " + named(at.chart.schema->name_of(state)); });
}

void report_missed_enter(Judge& judge, const Case& at) {
  report(judge, at, at.event.state, [] { return " with no Enter before it"; });
}

}  // namespace statelens::detail::analysis
