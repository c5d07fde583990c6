statelens_test(log SOURCES event_log_test.cpp manual_test.cpp LINK statelens::log)
