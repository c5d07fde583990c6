statelens_test(hook SOURCES identity_test.cpp limits_test.cpp loss_test.cpp probe_test.cpp threads_test.cpp)
