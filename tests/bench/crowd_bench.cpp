// The demo's crowd of 10,000 guards: how long its frames take, and how large its history is.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>

#include "app/game.hpp"
#include "scratch_file.hpp"
#include "statelens/live/live.hpp"
#include "statelens/trace/recording.hpp"

namespace bench {
namespace {

using statelens::Live;
using statelens::Recording;

constexpr demo::SceneOptions crowd{.agents = 10'000};

enum class Setup : std::uint8_t { Off, On, File };

/// An iteration is a frame: the guards' updates, and the safe point with its drain, findings and eviction.
void frames(benchmark::State& state, Setup setup) {
  const ScratchFile file;
  Live live;
  std::unique_ptr<Recording> recording;
  if (setup == Setup::File) {
    auto started = Recording::start(live, file.path);
    if (!started) return state.SkipWithError(started.error().message.c_str());
    recording = *std::move(started);
  }
  demo::Game game(live, *demo::find_scene("crowd"), crowd);
  game.advance();  // It takes in 10,000 new machines: that is loading, not play.
  live.set_recording(setup != Setup::Off);

  std::vector<double> times;
  times.reserve(static_cast<std::size_t>(state.max_iterations));
  for ([[maybe_unused]] auto iteration : state) {
    const auto start = std::chrono::steady_clock::now();
    game.advance();
    const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
    state.SetIterationTime(time.count());
    times.push_back(time.count() * 1e3);
    // A game at 60 frames a second leaves the writer this time.
    if (recording) recording->wait_for_writer();
  }
  const statelens::Timeline::Totals totals = live.timeline().totals();
  if (setup != Setup::Off && (totals.lost != 0 || totals.evicted == 0)) {
    return state.SkipWithError("events were lost, or the run was too short to evict any");
  }
  std::sort(times.begin(), times.end());
  state.counters["median_ms"] = times[times.size() / 2];
  state.counters["p99.9_ms"] = times[times.size() * 999 / 1000];
  state.counters["worst_ms"] = times.back();
}

/// Counts the records that a history hides too, such as a guard's changed result.
struct RecordCounter final : statelens::Observer {
  void observe(const statelens::Event& /*event*/, const statelens::MachineInfo* /*machine*/) override { ++records; }
  double records = 0;
};

/// A minute of play, which the default budget holds whole.
void size(benchmark::State& state) {
  const ScratchFile file;
  RecordCounter counter;
  Live live;
  live.add_observer(counter);
  auto recording = Recording::start(live, file.path);
  if (!recording) return state.SkipWithError(recording.error().message.c_str());
  demo::Game game(live, *demo::find_scene("crowd"), crowd);
  for ([[maybe_unused]] auto iteration : state) {
    game.advance();
    (*recording)->wait_for_writer();
  }
  const bool closed = static_cast<bool>((*recording)->close());
  const statelens::Timeline::Totals totals = live.timeline().totals();
  if (!closed || totals.lost + totals.evicted != 0) return state.SkipWithError("the history is not whole");
  const auto events = static_cast<double>(totals.received);
  state.counters["events"] = events;
  state.counters["records"] = counter.records;
  state.counters["disk_bytes"] = static_cast<double>(std::filesystem::file_size(file.path)) / events;
  state.counters["memory_bytes"] = static_cast<double>(totals.memory_bytes) / events;
}

void five_minutes(benchmark::internal::Benchmark* row) {
  row->Iterations(18'000)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(frames, , Setup::Off)->Name("crowd/frame_off")->Apply(five_minutes);
BENCHMARK_CAPTURE(frames, , Setup::On)->Name("crowd/frame_on")->Apply(five_minutes);
BENCHMARK_CAPTURE(frames, , Setup::File)->Name("crowd/frame_file")->Apply(five_minutes);
BENCHMARK(size)->Name("crowd/size")->Iterations(3'600)->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace bench
