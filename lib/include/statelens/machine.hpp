// The state machine library: one chart, shared by any number of small instances.
#pragma once

#include "statelens/machine/builder.hpp"
#include "statelens/machine/machine.hpp"
#include "statelens/machine/state.hpp"
#include "statelens/statelens.hpp"
