#include "viewer/file_source.hpp"

#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <future>
#include <thread>

#include "last_moments.hpp"
#include "statelens/detail/text.hpp"
#include "statelens/inspector.hpp"
#include "statelens/timeline/analysis.hpp"
#include "statelens/trace/file_actions.hpp"

namespace statelens::app {
namespace {

constexpr std::size_t viewer_budget = std::size_t{2} << 30U;
constexpr auto slice = std::chrono::milliseconds(40);
constexpr std::size_t most_lines_shown = 5;
constexpr std::string_view read_only = "This is a recording: there is no game to send commands to.";

class FileSource final : public Source, private Session {
 public:
  FileSource(std::filesystem::path path, std::future<Result<TraceReader>> opening)
      : path_(std::move(path)), opening_(std::move(opening)) {}

  Session& session() override { return *this; }
  [[nodiscard]] std::string name() const override { return to_utf8(path_.filename()); }
  [[nodiscard]] bool is_changing() const override { return !is_loaded_; }
  [[nodiscard]] std::optional<std::filesystem::path> opened_file() const override {
    return reader_ ? std::optional(path_) : std::nullopt;
  }

  std::vector<FileAction> actions() override {
    std::vector<FileAction> actions = file_actions(reader_->info().origin);
    std::erase_if(actions, [](const FileAction& action) { return action.loads; });
    return actions;
  }

  Status update() override {
    if (!reader_) {
      if (opening_.wait_for(slice) != std::future_status::ready) return {};
      Result<TraceReader> reader = opening_.get();
      if (!reader) return reader.error();
      reader_ = *std::move(reader);
      if (reader_->info().ending == TraceEnding::Crashed) timeline_.add_observer(last_moments_);
    }
    const auto deadline = std::chrono::steady_clock::now() + slice;
    while (!is_loaded_ && std::chrono::steady_clock::now() < deadline) {
      if (!reader_->advance(timeline_)) finish();
    }
    return {};
  }

  bool draw_header(Inspector& inspector) override {
    if (!is_loaded_) {
      const std::string text =
          "Reading " + printable(name()) + ": " + std::to_string(timeline_.totals().received) + " events";
      ImGui::ProgressBar(static_cast<float>(reader_->progress()), {-1, 0}, text.c_str());
      return false;
    }
    const TraceOrigin& origin = reader_->info().origin;
    ImGui::AlignTextToFramePadding();
    ImGui::TextDisabled("%s%s%s", printable(origin.program).c_str(), origin.build_id.empty() ? "" : ", build id ",
                        printable(origin.build_id).c_str());
    if (lines_.empty()) return true;
    if (!std::exchange(has_jumped_, true)) {
      const auto earlier = [](const auto& a, const auto& b) { return a.event < b.event; };
      jump_to(*std::max_element(lines_.begin(), lines_.end(), earlier), inspector);
    }
    draw_last_moments(inspector);
    return true;
  }

 private:
  void finish() {
    is_loaded_ = true;
    timeline_.analysis().settle();
    lines_ = last_moments_.lines();
    warnings_ = reader_->warnings();
    if (const std::uint64_t evicted = timeline_.totals().evicted; evicted > 0) {
      warnings_.push_back("The viewer's memory does not hold the busiest machines' " + std::to_string(evicted) +
                          " oldest events; `statelens dump` gives them all.");
    }
  }

  static void jump_to(const LastMoments::Line& line, Inspector& inspector) {
    inspector.select(line.machine);
    inspector.set_cursor(line.event);
  }

  void draw_last_moments(Inspector& inspector) const {
    if (!ImGui::CollapsingHeader("When the program died", ImGuiTreeNodeFlags_DefaultOpen)) return;
    const auto rows = static_cast<float>(std::min(lines_.size(), most_lines_shown));
    ImGui::BeginChild("last moments", {0, rows * ImGui::GetTextLineHeightWithSpacing()});
    for (const LastMoments::Line& line : lines_) {
      ImGui::PushID(&line);
      const bool is_current = inspector.cursor() == line.event && inspector.selected() == line.machine;
      if (ImGui::Selectable(line.label.c_str(), is_current)) jump_to(line, inspector);
      ImGui::SameLine(ImGui::GetFontSize() * 6);
      ImGui::TextUnformatted(line.text.c_str());
      ImGui::PopID();
    }
    ImGui::EndChild();
    ImGui::Separator();
  }

  void refresh() override {}
  [[nodiscard]] const Timeline& timeline() const override { return timeline_; }
  [[nodiscard]] const Controls& controls() const override { return controls_; }
  [[nodiscard]] SessionStatus status() const override {
    return {.label = printable(name()), .read_only = std::string(read_only), .warnings = warnings_};
  }
  void submit(Command /*command*/, OnReply on_reply) override {
    if (on_reply) on_reply({false, std::string(read_only)});
  }

  std::filesystem::path path_;
  std::future<Result<TraceReader>> opening_;
  std::optional<TraceReader> reader_;
  Timeline timeline_{viewer_budget};
  LastMoments last_moments_{timeline_};
  Controls controls_;
  std::vector<LastMoments::Line> lines_;
  std::vector<std::string> warnings_;
  bool is_loaded_ = false;
  bool has_jumped_ = false;
};

}  // namespace

std::unique_ptr<Source> view_file(const std::filesystem::path& path) {
  // Unlike one from std::async, this future does not wait for a slow disk when the user moves on.
  std::packaged_task<Result<TraceReader>()> task([path] { return TraceReader::open(path); });
  auto source = std::make_unique<FileSource>(path, task.get_future());
  std::thread(std::move(task)).detach();
  return source;
}

std::unique_ptr<Source> view_file(const std::filesystem::path& path, TraceReader reader) {
  std::promise<Result<TraceReader>> opened;
  opened.set_value(std::move(reader));
  return std::make_unique<FileSource>(path, opened.get_future());
}

}  // namespace statelens::app
