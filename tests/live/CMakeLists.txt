statelens_test(live SOURCES commands_test.cpp run_control_test.cpp)
