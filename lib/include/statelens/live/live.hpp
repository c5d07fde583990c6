// A recorder joined to its timeline.
#pragma once

#include <cstddef>
#include <memory>

#include "statelens/live/session.hpp"

namespace statelens {

namespace detail {
class Recorder;
class DurableBuffers;
class Clients;
}  // namespace detail

/// There is a default one, which needs no setting up. A test or a second world can make its own; its machines may
/// outlive it.
class Live final : public Session {
 public:
  static constexpr std::size_t default_budget = std::size_t{256} << 20U;

  /// While it lives, the machines that this thread makes belong to `live`.
  class [[nodiscard]] Scope {
   public:
    explicit Scope(Live& live) noexcept;
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

   private:
    detail::Recorder* outer_;
  };

  explicit Live(std::size_t budget_bytes = default_budget);
  ~Live() override;

  /// See frame.hpp.
  bool frame(double dt);
  bool step(double dt);

  /// An eighth goes to the buffers, which hold what is recorded between two drains, and the rest to the timeline.
  void set_budget(std::size_t bytes);
  /// While it is off events are only counted, and show as Gaps afterwards. Call it where no machine is mid-step.
  void set_recording(bool on);

  /// A sink gets each batch after the timeline, on the draining thread, with the session locked: at least one a frame.
  void add_sink(Sink& sink);
  void remove_sink(Sink& sink);
  void add_observer(Observer& observer);
  void remove_observer(Observer& observer);

  /// Shows a sentence in the panel, such as a recording's failure. Any thread; never waits for the session.
  void warn(std::string message);

  void refresh() override;
  [[nodiscard]] const Timeline& timeline() const override;
  [[nodiscard]] const Controls& controls() const override;
  [[nodiscard]] SessionStatus status() const override;
  void submit(Command command, OnReply on_reply = {}) override;

 private:
  friend class detail::Clients;
  friend class detail::DurableBuffers;
  friend Live& default_live();
  class Parts;

  explicit Live(std::shared_ptr<detail::Recorder> recorder);
  [[nodiscard]] detail::Recorder& recorder() const noexcept;

  std::unique_ptr<Parts> parts_;
};

/// Where machines go unless a Scope says otherwise. Never destroyed, so that globals can use it.
[[nodiscard]] Live& default_live();

}  // namespace statelens
