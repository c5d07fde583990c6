statelens_part(hook
  SOURCES breakpoints.cpp decoder.cpp emit.cpp identity.cpp losses.cpp pool.cpp probe.cpp readings.cpp recorder.cpp
          recovery.cpp registry.cpp sampled.cpp slots.cpp streams.cpp wire.cpp
  DEPENDS model platform)
