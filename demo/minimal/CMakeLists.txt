# A project of its own: copy this folder anywhere. It finds an installed statelens, or fetches one if it is given
# -DSTATELENS_GIT=<url>.
cmake_minimum_required(VERSION 3.21)
project(minimal LANGUAGES CXX)

find_package(SDL2 CONFIG REQUIRED)
find_package(OpenGL REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)

add_executable(minimal main.cpp)
target_include_directories(minimal SYSTEM PRIVATE "${IMGUI_INCLUDEDIR}/backends")
target_link_libraries(minimal PRIVATE PkgConfig::IMGUI SDL2::SDL2 OpenGL::GL)

if(STATELENS_GIT)
  include(FetchContent)
  FetchContent_Declare(statelens GIT_REPOSITORY "${STATELENS_GIT}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(statelens)
elseif(NOT TARGET statelens::inspector)
  find_package(statelens REQUIRED)
endif()
target_link_libraries(minimal PRIVATE statelens::inspector)
