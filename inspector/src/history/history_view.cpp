#include "history/history_view.hpp"

#include <algorithm>
#include <utility>

#include "common/format.hpp"
#include "common/icons.hpp"
#include "common/menus.hpp"
#include "common/widgets.hpp"
#include "history/filter_bar.hpp"
#include "history/row_painter.hpp"
#include "history/row_window.hpp"
#include "history/why.hpp"
#include "statelens/detail/text.hpp"
#include "statelens/live/sequence.hpp"

#ifndef IMGUI_DISABLE

namespace statelens::ui {
namespace {

class HistoryView final : public View {
 public:
  [[nodiscard]] const char* title() const override { return "History"; }

  void draw(Panel& panel) override {
    const float gap = ImGui::GetStyle().ItemInnerSpacing.x;
    const bool adrift = !window_.following() && !panel.in_past();
    bar_.draw(panel, adrift ? button_width("Follow") + gap : 0);
    if (adrift) {
      ImGui::SameLine(0, gap);
      if (button("Follow", "Keep the latest event in view")) window_.follow();
    }
    if (panel.has_keyboard()) take_keys(panel);
    why_.update(panel);

    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float why_height = why_.height(room.y * 0.45F);
    const ImVec2 titles = ImGui::GetCursorScreenPos();
    ImGui::SetCursorScreenPos(plus(titles, {0, RowArea::row_height()}));
    draw_rows(panel,
              room.y - RowArea::row_height() - (why_height > 0 ? why_height + ImGui::GetStyle().ItemSpacing.y : 0));
    draw_titles(titles, room.x);
    if (why_height > 0) {
      ImGui::PushID("why");
      why_.draw(panel);
      ImGui::PopID();
    }

    if (std::exchange(open_menu_, false)) ImGui::OpenPopup("row");
    if (ImGui::BeginPopup("row")) {
      draw_menu(panel);
      ImGui::EndPopup();
    }
  }

 private:
  void take_keys(Panel& panel) {
    const Row* row = nullptr;
    if (key_pressed(ImGuiKey_UpArrow)) row = window_.row_before(panel.cursor());
    if (key_pressed(ImGuiKey_DownArrow)) row = window_.row_after(panel.cursor());
    if (row != nullptr) panel.show(row->first);
    if (key_pressed(ImGuiKey_PageUp)) window_.scroll(-page_);
    if (key_pressed(ImGuiKey_PageDown)) window_.scroll(page_);
    if (ImGui::GetIO().KeyCtrl && key_pressed(ImGuiKey_C, false) && panel.in_past()) copy_marked(panel);
  }

  void follow_cursor(const Panel& panel, std::ptrdiff_t page) {
    const bool refiltered = bar_.filter() != window_.filter();
    if (bar_.filter().machines != window_.filter().machines) painter_ = {};
    window_.set_filter(bar_.filter());
    const bool moved = panel.cursor() != cursor_;
    if (moved) mark_ = panel.cursor();
    cursor_ = panel.cursor();
    const bool resized = std::exchange(page_, page) != page;
    if (!panel.in_past()) {
      if (moved || refiltered) window_.follow();
    } else if (moved || refiltered || resized) {
      window_.reveal(cursor_, page);
    }
  }

  void draw_rows(Panel& panel, float height) {
    const Timeline& timeline = panel.timeline();
    RowArea area("history", height);
    const std::string evicted = eviction_note(panel);
    const std::ptrdiff_t first = evicted.empty() || area.page() < 3 ? 0 : 1;
    follow_cursor(panel, area.page() - first);
    window_.scroll(area.wheel());
    const auto dragged = area.scroll_bar(thumb_.position, thumb_.share);
    if (dragged) window_.drag_thumb(timeline, *dragged);
    window_.update(timeline, page_);
    if ((area.wheel() > 0 || dragged) && window_.shows_end() && !panel.in_past()) window_.follow();
    thumb_ = window_.thumb(timeline);

    for (const Row* row : window_.visible()) {
      if (row != nullptr) painter_.measure(*row, timeline);
    }
    painter_.lay_out(area.width(), window_.filter().only_machine() == MachineId::None);
    const auto remark = [&area](std::ptrdiff_t place, std::string_view words) {
      draw_text(*ImGui::GetWindowDrawList(), plus(area.text_at(place), {em(0.3F), 0}), colour_of(Tone::Dim), words,
                area.width() - em(0.3F));
    };
    if (first > 0) remark(0, evicted);
    if (window_.visible().empty()) {
      const bool narrowed = bar_.restrictions() > 0 || !bar_.filter().text.empty();
      remark(first, narrowed ? "No event passes the search and the filters." : "No events yet.");
    }

    const auto at_cursor = panel.in_past() ? timeline.event(cursor_) : std::nullopt;
    std::ptrdiff_t place = first;
    for (const Row* row : window_.visible()) {
      if (row == nullptr) {
        remark(place, "Reading...");
      } else {
        draw_row(panel, area, place, *row, at_cursor);
      }
      ++place;
    }
  }

  void draw_row(Panel& panel, const RowArea& area, std::ptrdiff_t place, const Row& row,
                const std::optional<Event>& at_cursor) {
    const Seq seq = row.first.seq;
    const bool past = cursor_ != Seq::Last;
    const bool marked = past && seq >= std::min(mark_, cursor_) && seq <= std::max(mark_, cursor_);
    area.highlight(place, marked || (at_cursor && row.holds(*at_cursor)));
    painter_.draw(row, panel.timeline(), area.text_at(place), seq > cursor_ && !marked);
    if (area.wants_tooltip(place)) show_tooltip(row.details(panel.timeline()));
    if (area.clicked(place)) {
      const bool extends = ImGui::GetIO().KeyShift && past;
      panel.show(row.first);
      // The clicked row must stay under the pointer.
      window_.stay();
      cursor_ = seq;
      if (!extends) mark_ = seq;
    } else if (area.clicked(place, ImGuiMouseButton_Right)) {
      menu_row_ = row;
      open_menu_ = true;
    }
  }

  void draw_titles(ImVec2 at, float width) const {
    const float height = RowArea::row_height();
    ImGui::GetWindowDrawList()->AddRectFilled(at, plus(at, {width, height}),
                                              ImGui::GetColorU32(ImGuiCol_TableHeaderBg));
    painter_.draw_titles(plus(at, {0, (height - em()) / 2}));
  }

  [[nodiscard]] std::string eviction_note(const Panel& panel) const {
    const MachineInfo* machine = panel.timeline().machine(bar_.filter().only_machine());
    const std::uint64_t evicted = machine != nullptr ? machine->evicted : panel.timeline().totals().evicted;
    return evicted == 0 ? "" : "No longer held: " + format_count(evicted, "older event");
  }

  void draw_menu(Panel& panel) {
    if (!menu_row_) return;
    const Event& event = menu_row_->first;
    if (ImGui::MenuItem("Copy row")) ImGui::SetClipboardText(menu_row_->line(panel.timeline()).c_str());
    if (mark_ != cursor_ && ImGui::MenuItem("Copy selected rows", "Ctrl+C")) copy_marked(panel);
    if (ImGui::MenuItem("Copy all rows")) copy(panel, Seq::None, Seq::Last);
    if (const SiteInfo* site = panel.catalog().site(event.site);
        site != nullptr && ImGui::MenuItem("Copy source line")) {
      ImGui::SetClipboardText((printable(site->file) + ':' + std::to_string(site->line)).c_str());
    }
    const MachineInfo* machine = panel.timeline().machine(event.machine);
    if (machine == nullptr) return;
    if (ImGui::MenuItem(mark_ != cursor_ ? "Copy selected rows as a test" : "Copy as a test, from here on"))
      copy_test(panel, event);

    const bool of_state = event.kind == EventKind::Enter || event.kind == EventKind::Exit;
    const bool named =
        (event.kind == EventKind::Trigger || event.kind == EventKind::Value) && event.name != NameId::None;
    const bool several = window_.filter().only_machine() == MachineId::None;
    if (of_state || named || several) ImGui::Separator();
    if (named) mute_menu_item(panel, muted_names, panel.catalog().name(event.name));
    if (several) mute_menu_item(panel, muted_machines, machine->name);
    if (of_state) {
      const Schema& chart = *panel.catalog().chart(machine->chart);
      if (menu_item("Show only " + shown(chart.name_of(event.state)))) bar_.show_only(chart.path_of(event.state));
      ImGui::Separator();
      state_menu_items(panel, *machine, event.state);
    } else if (named && event.kind == EventKind::Trigger) {
      ImGui::Separator();
      trigger_menu_items(panel, *machine, event.name);
    }
  }

  void copy_test(Panel& panel, const Event& clicked) const {
    const bool marked = mark_ != cursor_;
    const auto code =
        write_assertion(panel.timeline(), clicked.machine, marked ? std::min(mark_, cursor_) : clicked.seq,
                        marked ? std::max(mark_, cursor_) : panel.timeline().last_seq());
    if (!code) return panel.tell("Not copied: " + code.error().message, true);
    ImGui::SetClipboardText(code->c_str());
    panel.tell("Copied C++ that asserts this sequence.");
  }

  void copy_marked(Panel& panel) const { copy(panel, std::min(mark_, cursor_), std::max(mark_, cursor_)); }

  void copy(Panel& panel, Seq first, Seq last) const {
    const RowWindow::Copy copied = window_.copy(panel.timeline(), first, last);
    ImGui::SetClipboardText(copied.text.c_str());
    panel.tell((copied.whole ? "Copied " : "Too many to copy: copied the latest ") + format_count(copied.rows, "row") +
               '.');
  }

  FilterBar bar_;
  RowWindow window_;
  RowPainter painter_;
  Why why_;
  RowWindow::Thumb thumb_;
  std::ptrdiff_t page_ = 1;
  /// Where the cursor was when last seen, and the other end of the rows selected with Shift.
  Seq cursor_ = Seq::Last;
  Seq mark_ = Seq::Last;
  std::optional<Row> menu_row_;
  bool open_menu_ = false;
};

}  // namespace

std::unique_ptr<View> make_history_view() { return std::make_unique<HistoryView>(); }

}  // namespace statelens::ui

#endif
