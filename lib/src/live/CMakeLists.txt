statelens_part(live SOURCES interventions.cpp live.cpp run_control.cpp sequence.cpp DEPENDS hook timeline)
