// Draws one track, and says what of it is under the pointer.
#pragma once

#include <optional>

#include "common/compat.hpp"
#include "tracks/time_range.hpp"
#include "tracks/track.hpp"

#ifndef IMGUI_DISABLE

namespace statelens::ui {

/// Between times and the screen.
struct TimeAxis {
  const TimeRange& range;
  float left;
  float width;

  /// Times far outside the range give a place just outside it.
  [[nodiscard]] float x_of(std::int64_t time) const;
  [[nodiscard]] std::int64_t time_at(float x) const;
};

struct TrackPlace {
  float top = 0;
  float marks_height = 0;
  float lane_height = 0;
};

/// At most one of them.
struct TrackPart {
  std::optional<Track::Span> span;
  std::optional<Track::Blink> blink;
  std::optional<Track::Mark> mark;
};

TrackPart paint_track(ImDrawList& list, const Track& track, const Schema& chart, const TimeAxis& axis,
                      const TrackPlace& place, std::int64_t now, std::optional<ImVec2> pointer);

}  // namespace statelens::ui

#endif
