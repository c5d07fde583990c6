// What the panel is given: a timeline to read and a way to send commands, be it a game, a link or a file.
#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "statelens/model/command.hpp"
#include "statelens/model/instrumented.hpp"
#include "statelens/model/result.hpp"
#include "statelens/timeline/timeline.hpp"

namespace statelens {

struct SessionStatus {
  /// Whether more events can come.
  bool live = false;
  /// A word or two: `Live`, a file's name, `Not answering`.
  std::string label;
  /// Why no command can be sent. Empty if they can.
  std::string read_only;
  /// Sentences about damage, or about what is missing.
  std::vector<std::string> warnings;
  /// Goes up when the timeline starts again as another run, so that every id is void.
  std::uint64_t run = 0;
};

class Session {
 public:
  using OnReply = std::function<void(const Reply&)>;

  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  virtual ~Session() = default;

  /// Hold this while reading, if another thread may be in `frame()` or `refresh()`.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lock() const { return std::unique_lock(mutex_); }

  /// Brings the timeline up to date, without waiting. Applies no command.
  virtual void refresh() = 0;
  [[nodiscard]] virtual const Timeline& timeline() const = 0;
  [[nodiscard]] virtual const Controls& controls() const = 0;
  [[nodiscard]] virtual SessionStatus status() const = 0;

  /// Commands are applied in order. `on_reply` is called at most once: with the session locked, when the timeline
  /// and the controls show the result, or at once if the command cannot be queued. It may outlive its sender.
  virtual void submit(Command command, OnReply on_reply = {}) = 0;

 private:
  mutable std::recursive_mutex mutex_;
};

/// An entry in the panel's File menu. The optional parts provide these, so that the panel depends on none of them.
struct FileAction {
  /// `Save trace`, `Export CSV`.
  std::string label;
  /// The file name to propose.
  std::string file_name;
  /// It reads the file, so there is no overwriting to ask about.
  bool loads = false;
  bool needs_machine = false;
  /// Called with the session locked. `machine` is the selection. Returns a sentence that says what was done.
  std::function<Result<std::string>(Session& session, MachineId machine, const std::filesystem::path& path)> run;
};

}  // namespace statelens
