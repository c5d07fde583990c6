#include "timeline/store.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

namespace statelens::detail {
namespace {

constexpr std::size_t page_data_bytes = std::size_t{64} << 10U;

/// In a page's data, before the bytes of one event.
struct DataHeader {
  std::uint32_t ids;
  std::uint32_t size;
};

DataHeader header_at(const Page& page, std::uint32_t offset) noexcept {
  DataHeader header{};
  std::memcpy(&header, page.data.data() + offset, sizeof(header));
  return header;
}

/// Fills in where and when `stored`, the page's last event, is.
[[gnu::always_inline]] inline void place(Page& page, Stored& stored, const Run& when, std::uint32_t ids,
                                         std::string_view data) {
  const auto continues = [&](const Run& run) {
    return run.at.frame == when.at.frame && run.at.game == when.at.game && run.skipped == when.skipped &&
           raw(when.row) - raw(run.row) <= UINT16_MAX && raw(when.seq) - raw(run.seq) <= UINT16_MAX &&
           (when.at.wall - run.at.wall).ns <= UINT32_MAX;
  };
  if (page.runs.empty() || !continues(page.runs.back())) page.runs.push_back(when);
  const Run& run = page.runs.back();
  stored.run = (page.runs.size() - 1) & (Page::capacity - 1);
  stored.row_offset = static_cast<std::uint16_t>(raw(when.row) - raw(run.row));
  stored.seq_offset = static_cast<std::uint16_t>(raw(when.seq) - raw(run.seq));
  stored.wall_offset = static_cast<std::uint32_t>((when.at.wall - run.at.wall).ns);
  stored.has_data = !data.empty();
  stored.extra = ids;
  if (!data.empty()) {
    stored.extra = static_cast<std::uint32_t>(page.data.size());
    const auto header =
        std::bit_cast<std::array<char, sizeof(DataHeader)>>(DataHeader{ids, static_cast<std::uint32_t>(data.size())});
    page.data.append(header.data(), header.size()).append(data);
  }
}

void trim(Page& page) {
  page.events.shrink_to_fit();
  page.runs.shrink_to_fit();
  page.data.shrink_to_fit();
}

bool is_half_dead(const Page& page) noexcept { return page.dead * 2 >= page.events.size(); }

Run run_of(const Page& page, const Stored& stored) noexcept {
  const Run& run = page.runs[stored.run];
  return {static_cast<Row>(raw(run.row) + stored.row_offset),
          static_cast<Seq>(raw(run.seq) + stored.seq_offset),
          {run.at.wall + WallTime{stored.wall_offset}, run.at.game, run.at.frame},
          run.skipped};
}

}  // namespace

std::uint32_t Entry::ids() const noexcept {
  return stored_->has_data != 0 ? header_at(*page_, stored_->extra).ids : stored_->extra;
}

NameId Entry::via() const noexcept {
  return kind() == EventKind::Enter ? static_cast<NameId>(ids() >> 16U) : NameId::None;
}

Event Entry::event() const noexcept {
  const Stored& stored = *stored_;
  Event event{.seq = seq(),
              .cause = cause(),
              .at = at(),
              .machine = stored.machine,
              .thread = stored.thread,
              .site = stored.site,
              .state = stored.state,
              .target = static_cast<StateId>(ids() & 0xFFFFU),
              .name = stored.name,
              .guard = kind() == EventKind::Enter ? NameId::None : static_cast<NameId>(ids() >> 16U),
              .kind = kind(),
              .outcome = static_cast<Outcome>(stored.outcome),
              .forced = stored.forced != 0,
              .isolated = stored.isolated != 0 || stored.orphan != 0};
  if (stored.has_data != 0) {
    event.data = {page_->data.data() + stored.extra + sizeof(DataHeader), header_at(*page_, stored.extra).size};
  }
  return event;
}

void Store::recount(Page& page) {
  const std::size_t change = page.memory_bytes() - std::exchange(page.counted_bytes, page.memory_bytes());
  bytes_ += change;
  if (page.swept) swept_bytes_ += change;
}

void Store::open_page() {
  if (open_ != nullptr) {
    trim(*open_);
    recount(*open_);
    if (is_half_dead(*open_)) half_dead_.push_back(pages_.back().first.row);
  }
  open_ = pages_.emplace_back(Shelf{{}, std::make_unique<Page>()}).page.get();
  open_->events.swap(spare_);
  open_->events.reserve(Page::capacity);
  recount(*open_);
}

Entry Store::append(const Event& event, NameId via, std::uint64_t skipped) {
  last_row_ = after(last_row_);
  const Run when{last_row_, event.seq, event.at, skipped};
  if (open_ == nullptr || open_->events.size() == Page::capacity || open_->data.size() >= page_data_bytes)
      [[unlikely]] {
    open_page();
    pages_.back().first = when;
  }
  Stored& stored = open_->events.emplace_back();
  fill(stored, event, via);
  place(*open_, stored, when, stored.extra, event.data);
  open_run_ = open_->runs.back();
  open_run_index_ = open_->runs.size() - 1;
  room_ = Page::capacity - open_->events.size();
  return {*open_, 0, open_->events.size() - 1};
}

template <class IsBefore>
Entry Store::partition_point(IsBefore is_before) const {
  // Causes are looked for most, and they are recent.
  const auto shelf = pages_.empty() || is_before(pages_.back().first)
                         ? pages_.end()
                         : std::partition_point(pages_.begin(), pages_.end(),
                                                [&](const Shelf& each) { return is_before(each.first); });
  const auto page_index = static_cast<std::size_t>(shelf - pages_.begin());
  if (page_index != 0) {
    Page& page = *std::prev(shelf)->page;
    const auto found = std::partition_point(page.events.begin(), page.events.end(),
                                            [&](const Stored& each) { return is_before(run_of(page, each)); });
    if (found != page.events.end())
      return {page, page_index - 1, static_cast<std::size_t>(found - page.events.begin())};
  }
  return shelf == pages_.end() ? Entry() : Entry(*shelf->page, page_index, 0);
}

std::size_t Store::page_of(Row row) const {
  const auto shelf =
      std::partition_point(pages_.begin(), pages_.end(), [&](const Shelf& each) { return each.first.row <= row; });
  return shelf == pages_.begin() ? 0 : static_cast<std::size_t>(shelf - pages_.begin()) - 1;
}

Entry Store::first_from(Row row) const {
  return partition_point([row](const Run& each) { return each.row < row; });
}

Entry Store::first_from(Seq seq) const {
  return partition_point([seq](const Run& each) { return each.seq < seq; });
}

Entry Store::first_after(GameTime time) const {
  return partition_point([time](const Run& each) { return each.at.game <= time; });
}

Entry Store::first_after(WallTime time) const {
  return partition_point([time](const Run& each) { return each.at.wall <= time; });
}

Entry Store::next(const Entry& entry) const {
  if (const Entry following = next_in_page(entry)) return following;
  const std::size_t page = entry.page_index_ + 1;
  return page < pages_.size() ? Entry(*pages_[page].page, page, 0) : Entry();
}

Entry Store::previous(const Entry& entry) const {
  if (entry && entry.index() != 0) return {*entry.page_, entry.page_index_, entry.index() - 1};
  const std::size_t following = entry ? entry.page_index_ : pages_.size();
  if (following == 0) return {};
  Page& page = *pages_[following - 1].page;
  return {page, following - 1, page.events.size() - 1};
}

Entry Store::find(Seq seq) const {
  const Entry entry = first_from(seq);
  return entry && entry.seq() == seq && entry.visible() ? entry : Entry();
}

// These two search again rather than step, since any number of hidden events can share a sequence number.
Entry Store::visible_after(Seq seq) const {
  while (seq != Seq::Last) {
    const Entry entry = first_from(static_cast<Seq>(raw(seq) + 1));
    if (!entry || entry.visible()) return entry;
    seq = entry.seq();
  }
  return {};
}

Entry Store::visible_before(Seq seq) const {
  for (Entry entry = previous(first_from(seq)); entry; entry = previous(entry)) {
    if (is_hidden(entry.kind())) entry = first_from(entry.seq());
    if (entry.visible()) return entry;
  }
  return {};
}

Row Store::row_of(Seq seq) const {
  if (seq == Seq::Last) return last_row_;
  const Entry entry = first_from(seq);
  if (!entry) return last_row_;
  if (entry.seq() == seq) return entry.row();
  const Entry earlier = previous(entry);
  return earlier ? earlier.row() : Row::None;
}

void Store::compact() {
  for (const Row row : half_dead_) {
    const std::size_t index = page_of(row);
    if (pages_[index].page.get() != open_ && is_half_dead(*pages_[index].page)) compact_page(index);
  }
  half_dead_.clear();
}

void Store::compact_page(std::size_t index) {
  Page& old = *pages_[index].page;
  bytes_ -= old.counted_bytes;
  if (old.swept) swept_bytes_ -= old.counted_bytes;

  const std::size_t living = old.events.size() - old.dead;
  Page* const earlier = index != 0 ? pages_[index - 1].page.get() : nullptr;
  const bool joins_earlier = earlier != nullptr && earlier->swept == old.swept &&
                             earlier->events.size() + living <= Page::capacity &&
                             earlier->data.size() < page_data_bytes;
  auto fresh = std::make_unique<Page>();
  fresh->swept = old.swept;
  Page& page = joins_earlier ? *earlier : *fresh;
  if (living != 0) {
    page.events.reserve(page.events.size() + living);
    for (std::size_t i = 0; i < old.events.size(); ++i) {
      const Entry entry(old, index, i);
      if (entry->dead == 0)
        place(page, page.events.emplace_back(old.events[i]), run_of(old, old.events[i]), entry.ids(),
              entry.event().data);
    }
    trim(page);
    recount(page);
  }
  if (old.events.capacity() == Page::capacity) {
    spare_.swap(old.events);
    spare_.clear();
  }
  if (joins_earlier || living == 0) {
    pages_.erase(pages_.begin() + static_cast<std::ptrdiff_t>(index));
  } else {
    pages_[index] = {fresh->runs.front(), std::move(fresh)};
  }
}

Entry Store::sweep_page() {
  const auto shelf =
      std::partition_point(pages_.begin(), pages_.end(), [](const Shelf& each) { return each.page->swept; });
  if (shelf == pages_.end() || shelf->page.get() == open_) return {};
  Page& page = *shelf->page;
  page.swept = true;
  swept_bytes_ += page.counted_bytes;
  swept_through_ = run_of(page, page.events.back()).row;
  return {page, static_cast<std::size_t>(shelf - pages_.begin()), 0};
}

void Store::restart_sweep() {
  for (const Shelf& shelf : pages_) shelf.page->swept = false;
  ++sweep_number_;
  swept_bytes_ = 0;
  swept_through_ = Row::None;
}

}  // namespace statelens::detail
