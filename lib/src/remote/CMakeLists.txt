if(WIN32)
  set(system_half system_win32.cpp)
else()
  set(system_half system_posix.cpp)
endif()

statelens_part(
  remote
  SOURCES ${system_half}
          address.cpp
          client.cpp
          feed.cpp
          frames.cpp
          guest.cpp
          host.cpp
          listen_on.cpp
          messages.cpp
          network.cpp
          server.cpp
          uplink.cpp
  DEPENDS trace
  USES asio)

# GCC warns that ThreadSanitizer does not see the fences inside Asio.
if(STATELENS_SANITIZE MATCHES "thread" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set_source_files_properties(network.cpp PROPERTIES COMPILE_OPTIONS -Wno-tsan)
endif()
