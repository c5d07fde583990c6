// Reads a trace file into a timeline, a chunk at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "statelens/model/result.hpp"

namespace statelens {

class Timeline;

/// What a trace says of the run that it came from.
struct TraceOrigin {
  std::string program{};
  std::string build_id{};
  /// When wall time was zero, in nanoseconds since 1970 UTC. Zero if it is not known.
  std::int64_t started_unix_ns = 0;
};

enum class TraceEnding : std::uint8_t {
  Closed,
  /// The program died while it was recording.
  Crashed,
  /// The recording failed, as on a full disk, and the program went on.
  Stopped,
  StillRecording,
  /// The end of the file is missing.
  Cut,
};

struct TraceInfo {
  std::uint32_t version = 0;
  TraceOrigin origin;
  std::uint64_t file_bytes = 0;
  /// The size cap, or zero.
  std::uint64_t max_bytes = 0;
  TraceEnding ending = TraceEnding::Closed;
};

/// It takes any bytes. With a `Timeline{0}` and an Observer, memory does not grow with the length of the run:
///
///     while (reader.advance(timeline)) {}
class TraceReader {
 public:
  /// Fails if nothing in the file can be read, or if it is from a later version. The error names the file.
  [[nodiscard]] static Result<TraceReader> open(const std::filesystem::path& path);
  TraceReader(TraceReader&&) noexcept;
  TraceReader& operator=(TraceReader&&) noexcept;
  ~TraceReader();

  [[nodiscard]] const TraceInfo& info() const noexcept;

  /// Gives `timeline` the next part, and damage as Gaps. False once there is no more. Pass the same timeline each
  /// time, and feed it nothing else.
  bool advance(Timeline& timeline);
  /// From 0 to 1.
  [[nodiscard]] double progress() const noexcept;
  /// Sentences on what is missing or could not be checked. Complete once `advance` has returned false.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  class Parts;
  explicit TraceReader(std::unique_ptr<Parts> parts);

  std::unique_ptr<Parts> parts_;
};

}  // namespace statelens
