#include "statelens/model/schema.hpp"

namespace statelens {

std::string_view Schema::name_of(StateId state) const noexcept {
  return raw(state) < states.size() ? states[raw(state)].name : std::string_view();
}

std::string Schema::path_of(StateId state) const {
  if (raw(state) >= states.size()) return {};
  const StateInfo& info = states[raw(state)];
  return info.parent < state ? path_of(info.parent) + "/" + info.name : info.name;
}

StateId Schema::find(std::string_view name_or_path) const {
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (states[i].name == name_or_path) return static_cast<StateId>(i);
  }
  for (std::size_t i = 0; i < states.size(); ++i) {
    const auto state = static_cast<StateId>(i);
    if (name_or_path.ends_with(states[i].name) && path_of(state) == name_or_path) return state;
  }
  return StateId::None;
}

}  // namespace statelens
