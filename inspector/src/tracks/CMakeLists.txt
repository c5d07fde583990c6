target_sources(statelens_inspector PRIVATE time_range.cpp timeline_view.cpp track.cpp track_painter.cpp)
