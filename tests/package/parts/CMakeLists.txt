# A game without Dear ImGui that uses every optional part.
cmake_minimum_required(VERSION 3.21)
project(parts LANGUAGES CXX)

find_package(statelens 1 REQUIRED COMPONENTS log trace remote adapters)
add_executable(parts parts.cpp)
target_link_libraries(parts PRIVATE statelens::log statelens::trace statelens::remote statelens::adapters)
