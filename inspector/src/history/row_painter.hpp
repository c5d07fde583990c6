// Draws events in columns, for the history and for the chain of causes.
#pragma once

#include "common/rows.hpp"
#include "history/row.hpp"

#ifndef IMGUI_DISABLE

namespace statelens::ui {

class RowPainter {
 public:
  /// Columns only widen, so that they hold still while rows pass.
  void measure(const Row& row, const Timeline& timeline);
  void lay_out(float width, bool with_machine);
  void draw_titles(ImVec2 at) const;
  /// A row that is yet to come, seen from the cursor, is faint.
  void draw(const Row& row, const Timeline& timeline, ImVec2 at, bool to_come) const;

 private:
  struct Column {
    float left = 0;
    float width = 0;
  };

  /// In letters.
  std::size_t time_ = 6;
  std::size_t frame_ = 5;
  std::size_t machine_ = 7;
  std::size_t source_ = 6;
  std::size_t kind_ = 7;
  Column time_column_, frame_column_, machine_column_, kind_column_, what_column_, source_column_;
  ImU32 plain_ = 0;
  ImU32 dim_ = 0;
};

}  // namespace statelens::ui

#endif
