statelens_test(e2e SOURCES flags_test.cpp window_test.cpp LINK statelens_test_desktop USES json
               NEEDS statelens_app statelens_demo statelens_minimal)
