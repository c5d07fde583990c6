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
