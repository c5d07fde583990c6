// The held events in order, 32 bytes each, in pages that close up as events are evicted.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "statelens/model/event.hpp"

namespace statelens::detail {

/// An event's place among all that a timeline has taken, hidden ones too. The first is 1.
enum class Row : std::uint64_t { None = 0, Last = UINT64_MAX };

constexpr Row after(Row row) noexcept { return static_cast<Row>(raw(row) + 1); }
constexpr Row before(Row row) noexcept { return static_cast<Row>(raw(row) - 1); }

/// What neighbouring events share, and what their offsets count from.
struct Run {
  Row row;
  Seq seq;
  Moment at;
  /// How many sequence numbers had never arrived by then.
  std::uint64_t skipped;
};

struct Stored {
  static constexpr unsigned most_pins = 63;

  std::uint16_t row_offset;
  std::uint16_t seq_offset;
  std::uint16_t run : 10;
  /// How many listed events keep this one, as their cause.
  std::uint16_t pins : 6;
  ThreadId thread;
  std::uint32_t wall_offset;
  /// Zero for no cause.
  std::uint32_t cause_distance;
  MachineId machine;
  StateId state;
  NameId name;
  SiteId site;
  std::uint16_t kind : 4;
  std::uint16_t outcome : 3;
  std::uint16_t forced : 1;
  std::uint16_t isolated : 1;
  std::uint16_t has_data : 1;
  std::uint16_t pins_cause : 1;
  /// Evicted from its machine's lane, and still here only because of `pins`.
  std::uint16_t orphan : 1;
  std::uint16_t dead : 1;
  /// The target and the guard (for an Enter, the trigger that led to it), or where they and the data are.
  std::uint32_t extra;
};
static_assert(sizeof(Stored) == 32);

struct Page {
  static constexpr std::size_t capacity = 1024;

  [[nodiscard]] std::size_t memory_bytes() const noexcept {
    return sizeof(Page) + (events.capacity() * sizeof(Stored)) + (runs.capacity() * sizeof(Run)) + data.capacity();
  }

  std::vector<Stored> events;
  std::vector<Run> runs;
  std::string data;
  std::size_t dead = 0;
  std::size_t counted_bytes = 0;
  bool swept = false;
};

/// One stored event. Valid until the store next appends or compacts.
class Entry {
 public:
  Entry() = default;
  Entry(Page& page, std::size_t page_index, std::size_t index) noexcept
      : page_(&page), stored_(&page.events[index]), page_index_(page_index) {}

  explicit operator bool() const noexcept { return stored_ != nullptr; }
  Stored* operator->() const noexcept { return stored_; }

  [[nodiscard]] Row row() const noexcept { return static_cast<Row>(raw(run().row) + stored_->row_offset); }
  [[nodiscard]] Seq seq() const noexcept { return static_cast<Seq>(raw(run().seq) + stored_->seq_offset); }
  [[nodiscard]] Seq cause() const noexcept {
    return stored_->cause_distance == 0 ? Seq::None : static_cast<Seq>(raw(seq()) - stored_->cause_distance);
  }
  [[nodiscard]] Moment at() const noexcept {
    return {run().at.wall + WallTime{stored_->wall_offset}, run().at.game, run().at.frame};
  }
  /// How many events that are not hidden had arrived, up to and with this one.
  [[nodiscard]] std::uint64_t ordinal() const noexcept { return raw(seq()) - run().skipped; }
  [[nodiscard]] EventKind kind() const noexcept { return static_cast<EventKind>(stored_->kind); }
  [[nodiscard]] bool visible() const noexcept { return stored_->dead == 0 && !is_hidden(kind()); }
  /// For an Enter, the trigger that led to it.
  [[nodiscard]] NameId via() const noexcept;
  [[nodiscard]] Event event() const noexcept;

 private:
  friend class Store;
  [[nodiscard]] const Run& run() const noexcept { return page_->runs[stored_->run]; }
  [[nodiscard]] std::size_t index() const noexcept { return static_cast<std::size_t>(stored_ - page_->events.data()); }
  [[nodiscard]] std::uint32_t ids() const noexcept;

  Page* page_ = nullptr;
  Stored* stored_ = nullptr;
  std::size_t page_index_ = 0;
};

class Store {
 public:
  /// Its sequence number and moment are no lower than the last one's. The entry cannot be stepped from.
  Entry append(const Event& event, NameId via, std::uint64_t skipped);
  /// The same, inline for an event that has no data and shares the last one's frame, game time and `skipped`.
  [[gnu::always_inline]] Entry append_alike(const Event& event, NameId via) {
    const std::uint64_t seq_offset = raw(event.seq) - raw(open_run_.seq);
    const std::int64_t wall_offset = (event.at.wall - open_run_.at.wall).ns;
    if (room_ == 0 || seq_offset > UINT16_MAX || wall_offset > UINT32_MAX) [[unlikely]]
      return append(event, via, open_run_.skipped);
    --room_;
    last_row_ = after(last_row_);
    Stored& stored = open_->events.emplace_back();
    fill(stored, event, via);
    stored.row_offset = static_cast<std::uint16_t>(raw(last_row_) - raw(open_run_.row));
    stored.seq_offset = static_cast<std::uint16_t>(seq_offset);
    stored.run = open_run_index_ & (Page::capacity - 1);
    stored.wall_offset = static_cast<std::uint32_t>(wall_offset);

    return {*open_, 0, open_->events.size() - 1};
  }

  [[nodiscard]] Row last_row() const noexcept { return last_row_; }
  [[nodiscard]] std::size_t memory_bytes() const noexcept { return bytes_; }

  /// These may give a dead or a hidden entry, and give none past either end.
  [[nodiscard]] Entry first_from(Row row) const;
  [[nodiscard]] Entry first_from(Seq seq) const;
  [[nodiscard]] Entry first_after(GameTime time) const;
  [[nodiscard]] Entry first_after(WallTime time) const;
  [[nodiscard]] Entry next(const Entry& entry) const;
  /// Before none is the last.
  [[nodiscard]] Entry previous(const Entry& entry) const;

  /// These give only visible entries.
  [[nodiscard]] Entry find(Seq seq) const;
  [[nodiscard]] Entry visible_after(Seq seq) const;
  [[nodiscard]] Entry visible_before(Seq seq) const;

  /// The row of the event `seq`; or, if it is not here, the last row that came before it.
  [[nodiscard]] Row row_of(Seq seq) const;

  /// Its memory comes back at a later `compact`.
  void kill(const Entry& entry) {
    Page& page = *entry.page_;
    entry->dead = 1;
    if (++page.dead == (page.events.size() + 1) / 2) [[unlikely]]
      half_dead_.push_back(entry.row());
  }
  void compact();

  /// The first entry of the oldest page that the sweep has not passed, which it now has. None at the open page.
  [[nodiscard]] Entry sweep_page();
  [[nodiscard]] static Entry next_in_page(Entry entry) noexcept {
    return ++entry.stored_ != std::to_address(entry.page_->events.end()) ? entry : Entry();
  }
  void restart_sweep();
  /// Changes at each restart, and is never zero.
  [[nodiscard]] std::uint32_t sweep_number() const noexcept { return sweep_number_; }
  [[nodiscard]] Row swept_through() const noexcept { return swept_through_; }
  [[nodiscard]] std::size_t swept_bytes() const noexcept { return swept_bytes_; }

 private:
  /// Fills in all but where and when it is.
  [[gnu::always_inline]] static void fill(Stored& stored, const Event& event, NameId via) noexcept {
    const std::uint64_t distance = event.cause == Seq::None ? 0 : raw(event.seq) - raw(event.cause);
    const NameId upper = event.kind == EventKind::Enter ? via : event.guard;

    stored.thread = event.thread;
    stored.cause_distance = distance <= UINT32_MAX ? static_cast<std::uint32_t>(distance) : 0;
    stored.machine = event.machine;
    stored.state = event.state;
    stored.name = event.name;
    stored.site = event.site;
    stored.kind = raw(event.kind) & 0xFU;
    stored.outcome = raw(event.outcome) & 0x7U;
    stored.forced = event.forced;
    stored.isolated = event.isolated;
    stored.extra = raw(event.target) | (std::uint32_t{raw(upper)} << 16U);
  }

  template <class IsBefore>
  [[nodiscard]] Entry partition_point(IsBefore is_before) const;
  [[nodiscard]] std::size_t page_of(Row row) const;
  void recount(Page& page);
  void open_page();
  void compact_page(std::size_t index);

  /// Each page's first run is kept here too, so that a search reads only the page that it ends in.
  struct Shelf {
    Run first;
    std::unique_ptr<Page> page;
  };

  std::deque<Shelf> pages_;
  Page* open_ = nullptr;
  /// Copies of what the open page says: its last run, that run's index, and how many more events it takes.
  Run open_run_{};
  std::size_t open_run_index_ = 0;
  std::size_t room_ = 0;
  /// A page's memory, kept so that a full store allocates none.
  std::vector<Stored> spare_;
  std::vector<Row> half_dead_;
  Row last_row_ = Row::None;
  Row swept_through_ = Row::None;
  std::uint32_t sweep_number_ = 1;
  std::size_t bytes_ = 0;
  std::size_t swept_bytes_ = 0;
};

}  // namespace statelens::detail
