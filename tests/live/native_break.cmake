# GAME is native_break.cpp, built.
execute_process(COMMAND "${GAME}" OUTPUT_VARIABLE output RESULT_VARIABLE status)
if(NOT status EQUAL 0 OR NOT output STREQUAL "fell\npaused\n")
  message(FATAL_ERROR "with no debugger the game should only pause, but it gave ${status}: ${output}")
endif()

execute_process(COMMAND gdb -nx -batch -ex run -ex backtrace -ex continue "${GAME}"
                OUTPUT_VARIABLE output ERROR_VARIABLE output)
if(output MATCHES "ptrace: Operation not permitted")
  message("skipped: this system lets no debugger attach")
elseif(NOT output MATCHES "SIGTRAP.*walk_off_the_ledge.*paused.*exited normally")
  message(FATAL_ERROR "gdb should stop inside the call that entered the state, and go on from there: ${output}")
endif()
