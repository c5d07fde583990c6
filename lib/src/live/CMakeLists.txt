statelens_part(live SOURCES interventions.cpp live.cpp run_control.cpp DEPENDS hook timeline)
