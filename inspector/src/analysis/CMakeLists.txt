target_sources(statelens_inspector PRIVATE coverage_view.cpp findings_view.cpp heat.cpp preferences.cpp)
