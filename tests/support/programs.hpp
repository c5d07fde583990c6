// Where the build puts the programs that tests run.
#pragma once

namespace statelens::testing {

inline constexpr const char* statelens_program = STATELENS_BIN_DIR "/statelens";
inline constexpr const char* demo_program = STATELENS_BIN_DIR "/statelens-demo";
inline constexpr const char* game_program = STATELENS_BIN_DIR "/statelens_test_game";
inline constexpr const char* listener_program = STATELENS_BIN_DIR "/statelens_test_listener";

}  // namespace statelens::testing
