if(WIN32)
  set(console_half console_win32.cpp)
else()
  set(console_half console_posix.cpp)
endif()

statelens_program(
  statelens_app
  OUTPUT_NAME statelens
  SOURCES ${console_half}
          analysis/check.cpp
          analysis/comparison.cpp
          analysis/coverage.cpp
          analysis/diff.cpp
          attach/attach.cpp
          attach/attach_form.cpp
          attach/commands.cpp
          attach/game.cpp
          attach/game_source.cpp
          attach/list.cpp
          attach/record.cpp
          command_line.cpp
          dump.cpp
          graph.cpp
          info.cpp
          last_moments.cpp
          main.cpp
          trace_input.cpp
          view.cpp
          viewer/file_source.cpp
          viewer/recent_files.cpp
          viewer/start_page.cpp
          viewer/viewer.cpp
  LINK statelens::remote statelens::trace statelens::inspector statelens_window
  USES cli11)
# The link's client and the trace writer are not public.
target_include_directories(statelens_app PRIVATE . "${statelens_SOURCE_DIR}/lib/src")
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_DEFINITIONS STATELENS_VERSION="${PROJECT_VERSION}")
