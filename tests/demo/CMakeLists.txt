statelens_test(demo SOURCES crowd_test.cpp findings_test.cpp minimal_test.cpp play.cpp scenes_test.cpp script_test.cpp LINK statelens_demo_game)
