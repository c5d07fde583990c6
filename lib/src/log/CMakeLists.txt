statelens_part(log SOURCES event_log.cpp DEPENDS live USES_PUBLIC spdlog)
