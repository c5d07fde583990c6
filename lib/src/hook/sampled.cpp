#include "statelens/hook/sampled.hpp"

#include "hook/wire.hpp"

namespace statelens {

constinit const detail::Driver Sampled::driver{.sample = [](Probe& probe) {
  auto& self = static_cast<Sampled&>(probe);
  self.reader_->read(self);
}};

Sampled::Sampled(Sampled&& other) noexcept
    : Probe(static_cast<Probe&&>(other)),
      reader_(std::exchange(other.reader_, nullptr)),
      site_(other.site_),
      identity_(other.identity_) {}

Sampled& Sampled::operator=(Sampled&& other) noexcept {
  if (this == &other) return *this;
  Probe::operator=(static_cast<Probe&&>(other));
  delete std::exchange(reader_, std::exchange(other.reader_, nullptr));
  site_ = other.site_;
  identity_ = other.identity_;
  return *this;
}

Sampled::~Sampled() { delete reader_; }

void Sampled::take(StateRef state, std::uint64_t identity) noexcept {
  if (std::exchange(identity_, identity) != identity || id() == MachineId::None) reincarnate(site_);
  detail::Slot* const slot = detail::Wire::owned(*this);
  // No line is shown, since the one that made the change is not known.
  if (slot != nullptr && detail::Wire::state(*slot, state) != slot->active.top()) transition(state, Site::none());
}

}  // namespace statelens
