// A chart as the source of a state diagram.
#pragma once

#include <cstdint>
#include <iosfwd>

#include "statelens/model/ids.hpp"

namespace statelens {

class Timeline;

enum class DiagramFormat : std::uint8_t { Dot, PlantUml, Mermaid };

/// The chart's states and edges, and the edges that its machines were seen to take. Nothing for an unknown chart.
void export_diagram(const Timeline& timeline, ChartId chart, DiagramFormat format, std::ostream& out);

}  // namespace statelens
