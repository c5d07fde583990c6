#include <iostream>

#include "analysis/comparison.hpp"
#include "statelens/detail/text.hpp"
#include "trace_input.hpp"

namespace statelens::app {
namespace {

/// Only the first line says `frame N`, so that a script can look for that.
void print(const Parting& parting, const std::array<std::string, 2>& files) {
  const auto row = [](std::string_view side, const std::string& frame, const std::string& words) {
    std::cout << side << std::string(8 - std::min<std::size_t>(frame.size(), 7), ' ') << frame << "  " << words << '\n';
  };
  std::cout << "The runs part at frame " << std::to_string(raw(parting.frame)) << ", in " << printable(parting.machine)
            << ".\nA is " << printable(files[0]) << "\nB is " << printable(files[1]) << "\n\n";
  row("run ", "Frame", "Event");
  for (const Parting::Line& line : parting.before) row("both", std::to_string(raw(line.frame)), line.words);
  for (const Comparison::Side side : {0U, 1U}) {
    const std::optional<Parting::Line>& line = parting.next[side];
    row(side == 0 ? "A   " : "B   ", line ? std::to_string(raw(line->frame)) : "-",
        line ? line->words : "(nothing more)");
  }
}

Exit diff(const Arguments& arguments) {
  const std::array files{arguments.one("A"), arguments.one("B")};
  std::array readers{open_trace(files[0]), open_trace(files[1])};
  for (const Result<TraceReader>& reader : readers) {
    if (!reader) return refuse(reader.error());
  }
  Comparison comparison;
  while (const std::optional<Comparison::Side> side = comparison.behind()) {
    if (!readers[*side]->advance(comparison.timeline(*side))) comparison.end(*side);
  }
  for (const Comparison::Side side : {0U, 1U}) {
    warn_of_damage(*readers[side], files[side]);
    if (const std::uint64_t lost = comparison.timeline(side).totals().lost; lost > 0) {
      warn(printable(files[side]) + ": " + std::to_string(lost) + " events are missing");
    }
  }
  if (comparison.skipped_events() > 0) {
    warn(std::to_string(comparison.skipped_events()) + " events were not compared, as one run lacks that stretch");
  }
  if (const std::optional<Parting> parting = comparison.first_parting()) {
    print(*parting, files);
    return Exit::Found;
  }
  if (comparison.equal_events() == 0 && comparison.skipped_events() > 0) {
    return refuse({"the two files hold no stretch in common, so nothing could be compared"});
  }
  std::cout << "The runs are the same: " << std::to_string(comparison.equal_events()) << " events match.\n";
  return Exit::Success;
}

}  // namespace

Subcommand diff_subcommand() {
  return {"diff",
          "Find where two runs first part; status 1 if they do",
          {{"A", "A trace file"}, {"B", "Another, of a run that should be the same"}},
          {"statelens diff before.statelens after.statelens"},
          diff};
}

}  // namespace statelens::app
