statelens_part(
  inspector
  SOURCES src/common/colours.cpp
          src/common/format.cpp
          src/common/menus.cpp
          src/common/panel.cpp
          src/common/widgets.cpp
          src/views.cpp
  DEPENDS live
  USES_PUBLIC imgui)
statelens_add_folders(src/graph src/tracks src/analysis)
