target_sources(
  statelens_timeline
  PRIVATE analyser.cpp
          analysis.cpp
          chart_faults.cpp
          edge_counter.cpp
          flicker.cpp
          ledger.cpp
          stuck.cpp
          transient.cpp
          unbalanced.cpp
          unhandled.cpp)
