#include "hook/slots.hpp"

#include <algorithm>

#include "hook/breakpoints.hpp"
#include "hook/recorder.hpp"

namespace statelens::detail {
namespace {

/// False if the last reference is already on its way out.
bool try_reference(Slot& slot) noexcept {
  std::uint32_t count = slot.references.load(std::memory_order_relaxed);
  while (count != 0 && !slot.references.compare_exchange_weak(count, count + 1, std::memory_order_acquire)) {
  }
  return count != 0;
}

}  // namespace

Slot& Slots::make() {
  const std::scoped_lock lock(mutex_);
  if (free_.empty()) {
    if (ids_.size() % slab_slots == 0) slabs_.push_back(std::make_unique<Slab>());
    free_.push_back(static_cast<std::uint32_t>(ids_.size()));
    ids_.push_back(MachineId::None);
  }
  Slot& slot = at(free_.back());
  slot.index = free_.back();
  slot.details = &slabs_[slot.index / slab_slots]->details[slot.index % slab_slots];
  free_.pop_back();
  slot.references.store(1, std::memory_order_relaxed);
  slot.set(attention_vacant, true);
  return slot;
}

void Slots::admit(Slot& slot) {
  const std::scoped_lock lock(mutex_);
  if (raw(last_id_) == UINT32_MAX || ids_.size() - free_.size() > limits::machines) {
    slot.recorder->warn("There are too many machines. New ones are not recorded.");
    return;
  }
  last_id_ = static_cast<MachineId>(raw(last_id_) + 1);
  ids_[slot.index] = slot.id = last_id_;
  slot.set(attention_off, !recording_);
  slot.set(attention_vacant, false);
  if (watches_) arm(slot, watches_);
}

void Slots::free(Slot& slot) noexcept {
  ids_[slot.index] = MachineId::None;
  free_.push_back(slot.index);
  std::destroy_at(slot.details);
  std::construct_at(slot.details);
  std::destroy_at(&slot);
  std::construct_at(&slot);
}

void Slots::release(Slot& slot) noexcept {
  if (slot.references.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  Slots& self = slot.recorder->slots();
  // These go after the lock, in reverse: the callbacks are the game's code, and the recorder owns the lock.
  std::shared_ptr<Recorder> recorder;
  Handler on_force;
  Handler on_send;
  const std::scoped_lock lock(self.mutex_);
  recorder = std::move(slot.details->keep_alive);
  on_force = std::move(slot.details->on_force);
  on_send = std::move(slot.details->on_send);
  slot.details->driver = nullptr;
  if (slot.details->polled_index != UINT32_MAX) {
    self.polled_.back()->details->polled_index = slot.details->polled_index;
    self.polled_[std::exchange(slot.details->polled_index, UINT32_MAX)] = self.polled_.back();
    self.polled_.pop_back();
  }
  if (slot.unreported.create) {
    // Nobody has heard of it, so keeping it for the drain would let a game that never drains grow without end.
    const Unreported& lost = slot.unreported;
    recorder->losses().add_anonymous(lost.events + 1 + (lost.destroy ? 1 : 0), slot.details->counted_lost);
    slot.unreported = {};
  }
  if (!slot.unreported.any()) self.free(slot);
}

Slot* Slots::acquire(MachineId id) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::find(ids_.begin(), ids_.end(), id);
  if (id == MachineId::None || found == ids_.end()) return nullptr;
  Slot& slot = at(static_cast<std::size_t>(found - ids_.begin()));
  return slot.anchor().load(std::memory_order_acquire) != nullptr && try_reference(slot) ? &slot : nullptr;
}

void Slots::poll(Slot& slot) {
  const std::scoped_lock lock(mutex_);
  if (slot.details->polled_index != UINT32_MAX) return;
  slot.details->polled_index = static_cast<std::uint32_t>(polled_.size());
  polled_.push_back(&slot);
}

void Slots::acquire_polled(std::vector<Slot*>& out) {
  const std::scoped_lock lock(mutex_);
  for (Slot* slot : polled_) {
    if (try_reference(*slot)) out.push_back(slot);
  }
}

void Slots::set_recording(bool on) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(recording_, on) == on) return;
  for (std::size_t i = 0; i < ids_.size(); ++i) {
    if (ids_[i] == MachineId::None) continue;
    Slot& slot = at(i);
    slot.pending = Cause::None;
    if (on && slot.unreported.any()) slot.set(attention_dropping, true);
    slot.set(attention_off, !on);
  }
}

void Slots::set_watches(std::shared_ptr<const Watches> watches) {
  const std::scoped_lock lock(mutex_);
  watches_ = std::move(watches);
  for (std::size_t i = 0; i < ids_.size(); ++i) {
    if (ids_[i] != MachineId::None) arm(at(i), watches_);
  }
}

bool Slots::report_losses(bool (*report)(Slot&)) {
  const std::scoped_lock lock(mutex_);
  for (std::size_t i = 0; i < ids_.size(); ++i) {
    Slot& slot = at(i);
    if (ids_[i] == MachineId::None || !slot.has(attention_dropping)) continue;
    const bool abandoned = slot.details->keep_alive == nullptr;
    if (slot.has(attention_off) && !abandoned) continue;
    {
      const std::scoped_lock slot_lock(slot.lock);
      if (!report(slot)) return false;
      slot.set(attention_dropping, false);
    }
    if (abandoned) free(slot);
  }
  return true;
}

}  // namespace statelens::detail
