add_library(statelens_test_traces STATIC traces.cpp)
target_include_directories(statelens_test_traces PUBLIC .. ../../lib/src)
target_link_libraries(statelens_test_traces PUBLIC statelens::trace)
statelens_strict(statelens_test_traces)

statelens_program(statelens_test_game SOURCES game.cpp LINK statelens::trace)
target_include_directories(statelens_test_game PRIVATE ../../lib/src)

statelens_test(
  trace
  SOURCES crash_test.cpp export_test.cpp file_test.cpp recording_test.cpp tunables_test.cpp
  LINK statelens_test_traces
  USES json zstd
  NEEDS statelens_test_game)
