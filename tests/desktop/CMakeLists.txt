add_library(statelens_test_desktop STATIC desktop.cpp process.cpp)
target_include_directories(statelens_test_desktop PUBLIC ..)
statelens_strict(statelens_test_desktop)
statelens_use(statelens_test_desktop PRIVATE x11)
