// A part of the panel that draws itself into the room that it is given.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "common/panel.hpp"

namespace statelens::ui {

/// Views are made anew when the session starts again as another run, so they may keep ids.
class View {
 public:
  View() = default;
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  virtual ~View() = default;

  /// A literal, for its tab.
  [[nodiscard]] virtual const char* title() const = 0;
  /// Each frame in which the panel is open, whether or not this view shows.
  virtual void update(Panel& /*panel*/) {}
  /// Fills the current child window. There may be no selected machine.
  virtual void draw(Panel& panel) = 0;
  /// The height that would show all of it, for a view above the tabs. Zero if it has no opinion.
  [[nodiscard]] virtual float wanted_height(const Panel& /*panel*/) const { return 0; }
  /// A count for its tab. Zero shows none.
  [[nodiscard]] virtual std::size_t badge(const Panel& /*panel*/) const { return 0; }
  /// Whether the list should put a warning sign on a machine or, with None, on its kind. Asked for each visible row.
  [[nodiscard]] virtual bool warns_of(ChartId /*chart*/, MachineId /*machine*/) const { return false; }
};

struct Views {
  /// One above the other, each under a heading that folds it away. In a short panel they become tabs.
  std::vector<std::unique_ptr<View>> diagrams;
  std::vector<std::unique_ptr<View>> tabs;
};

/// The graph and the timeline, and the tabs that follow the history, the values and the breakpoints.
void add_diagrams_and_analysis(Panel& panel, Views& views);

}  // namespace statelens::ui
