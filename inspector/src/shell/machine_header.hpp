// The selected machine at a glance: its state, since when and why, its ways out, and the commands for it.
#pragma once

#include "common/panel.hpp"
#include "common/picker.hpp"
#include "guards/ways_out.hpp"

namespace statelens::ui {

class MachineHeader {
 public:
  /// Always two lines, so that nothing below it moves.
  void draw(Panel& panel);

 private:
  void draw_commands(Panel& panel, const MachineInfo& machine, const ActiveStates& active);
  void draw_state_command(Panel& panel, const MachineInfo& machine, CommandKind kind);
  void draw_ways_out(Panel& panel, const MachineInfo& machine, const ActiveStates& active);
  void notice_fleeting_force(Panel& panel, const MachineInfo& machine);

  Picker picker_;
  WaysOut ways_{WaysOut::Extras::LeftOut};
  Seq last_entered_ = Seq::None;
  Seq last_fleeting_ = Seq::None;
};

}  // namespace statelens::ui
