#include "statelens/model/instrumented.hpp"

extern "C" void STATELENS_BUILD_MARK() {}
