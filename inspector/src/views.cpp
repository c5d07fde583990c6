#include "analysis/views.hpp"

#include "common/compat.hpp"
#include "graph/graph_view.hpp"
#include "tracks/timeline_view.hpp"

#ifndef IMGUI_DISABLE

namespace statelens::ui {

void add_diagrams_and_analysis(Panel& /*panel*/, Views& views) {
  views.diagrams.push_back(make_graph_view());
  views.diagrams.push_back(make_timeline_view());
  views.tabs.push_back(make_findings_view());
  views.tabs.push_back(make_coverage_view());
}

}  // namespace statelens::ui

#endif
