statelens_test(analysis SOURCES coverage_test.cpp findings_test.cpp)
