# Compiles misuse.txt, in which every function is one mistake, and checks that each gives just the error named above it.
set(source "${CMAKE_CURRENT_LIST_DIR}/misuse.txt")
execute_process(COMMAND "${CMAKE_COMMAND}" -E env LC_ALL=C "${COMPILER}" -std=c++20 -fsyntax-only "-I${INCLUDE}" -x c++
                        "${source}" ERROR_VARIABLE output)
string(REGEX REPLACE "[][;]" " " output "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${output}")
file(STRINGS "${source}" expected REGEX "^// error: ")

foreach(line IN LISTS expected)
  string(REPLACE "// error: " "" words "${line}")
  if(NOT errors MATCHES "${words}")
    message(FATAL_ERROR "No error says \"${words}\":\n${output}")
  endif()
endforeach()

list(LENGTH errors found)
list(LENGTH expected wanted)
if(NOT found EQUAL wanted OR wanted EQUAL 0)
  message(FATAL_ERROR "${wanted} mistakes gave ${found} errors:\n${output}")
endif()
