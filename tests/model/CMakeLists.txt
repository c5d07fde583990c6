statelens_test(model SOURCES model_test.cpp)
