statelens_part(timeline
  SOURCES describe.cpp eviction.cpp history.cpp lane.cpp queries.cpp replay.cpp roster.cpp store.cpp timeline.cpp
  DEPENDS model)
statelens_add_folders(analysis)
