// A trace file named on the command line, streamed through a timeline.
#pragma once

#include <string>

#include "statelens/timeline/timeline.hpp"
#include "statelens/trace/reader.hpp"
#include "subcommand.hpp"

namespace statelens::app {

[[nodiscard]] Parameter file_parameter();

/// `file` is in UTF-8.
[[nodiscard]] Result<TraceReader> open_trace(const std::string& file);

/// Reads to the end, then calls `warn_of_damage`. False if it stopped early because standard output has failed.
bool read_to_end(TraceReader& reader, Timeline& timeline, const std::string& file);
void warn_of_damage(const TraceReader& reader, const std::string& file);

/// Watches for machines of one name as a file streams by.
class MachineSearch final : public Observer {
 public:
  struct Match {
    MachineId machine = MachineId::None;
    ChartId chart = ChartId::None;
  };

  explicit MachineSearch(std::string name) : name_(std::move(name)) {}

  void observe(const Event& event, const MachineInfo* machine) override;

  /// The first machine of each chart that had the name.
  [[nodiscard]] const std::vector<Match>& matches() const { return matches_; }
  /// Names some of the machines that there are.
  [[nodiscard]] Error not_found() const;

 private:
  std::string name_;
  std::vector<Match> matches_;
  std::vector<std::string> others_;
};

}  // namespace statelens::app
