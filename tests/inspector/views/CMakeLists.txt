statelens_test(views SOURCES layout_test.cpp views_test.cpp LINK statelens::inspector statelens_test_screen)
