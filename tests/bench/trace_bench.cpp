// Opening, seeking in and checking long traces, by the calls that the viewer and `statelens check` make.
#include <benchmark/benchmark.h>

#include <map>
#include <random>

#include "scratch_file.hpp"
#include "statelens/live/live.hpp"
#include "statelens/statelens.hpp"
#include "statelens/timeline/analysis.hpp"
#include "statelens/trace/reader.hpp"
#include "statelens/trace/recording.hpp"

namespace bench {
namespace {

using namespace statelens;

enum class Mood { Patrol, Alert, Chase, Search };

constexpr std::size_t viewer_budget = std::size_t{2} << 30U;

std::uint64_t events_of(const benchmark::State& state) { return static_cast<std::uint64_t>(state.range()) * 1'000'000; }

/// 1,000 machines, each of which takes a random transition every tenth frame or so. Made once for each size.
const std::filesystem::path& trace_of(std::uint64_t events) {
  static std::map<std::uint64_t, ScratchFile> files;
  const auto [file, is_new] = files.try_emplace(events);
  if (!is_new) return file->second.path;
  Live live;
  const Live::Scope scope(live);
  const auto recording = Recording::start(live, file->second.path);
  std::vector<Probe> guards;
  for (int i = 1; i <= 1'000; ++i)
    guards.emplace_back("Guard " + std::to_string(i), states_of<Mood>()).enter(Mood::Patrol);
  std::minstd_rand random;
  while (recording && raw(live.timeline().last_seq()) < events) {
    for (int i = 0; i < 100; ++i) guards[random() % guards.size()].transition("think", random() % 4);
    live.frame(1.0 / 60);
    (*recording)->wait_for_writer();
  }
  return file->second.path;
}

void read(benchmark::State& state, Timeline& timeline) {
  auto reader = TraceReader::open(trace_of(events_of(state)));
  if (!reader) return state.SkipWithError(reader.error().message.c_str());
  while (reader->advance(timeline)) {
  }
  timeline.analysis().settle();
  if (timeline.totals().received < events_of(state) || timeline.totals().lost != 0) {
    state.SkipWithError("events are missing");
  }
}

void read_within(benchmark::State& state, std::size_t budget) {
  trace_of(events_of(state));
  Timeline timeline(budget);
  for ([[maybe_unused]] auto iteration : state) read(state, timeline);
  state.counters["evicted"] = static_cast<double>(timeline.totals().evicted);
}

/// From a random time in what the viewer holds to its event, and that machine's states then.
void seek(benchmark::State& state) {
  Timeline timeline(viewer_budget);
  read(state, timeline);
  std::mt19937_64 random;
  const auto span = static_cast<std::uint64_t>(timeline.now().game.ns);
  for ([[maybe_unused]] auto iteration : state) {
    const auto event = timeline.next(timeline.seq_at(GameTime{static_cast<std::int64_t>(random() % span)}));
    if (event) benchmark::DoNotOptimize(timeline.active_after(event->machine, event->seq));
  }
}

void in_millions(benchmark::internal::Benchmark* row) { row->ArgName("million")->Arg(10)->Arg(100); }

BENCHMARK_CAPTURE(read_within, , viewer_budget)
    ->Name("trace/open")
    ->Apply(in_millions)
    ->Iterations(1)
    ->Unit(benchmark::kSecond);
BENCHMARK_CAPTURE(read_within, , 0)->Name("trace/check")->Apply(in_millions)->Iterations(1)->Unit(benchmark::kSecond);
BENCHMARK(seek)->Name("trace/seek")->Apply(in_millions)->Iterations(100'000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace bench
