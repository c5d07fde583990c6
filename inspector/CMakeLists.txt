statelens_part(
  inspector
  SOURCES src/breakpoints/breakpoints_view.cpp
          src/common/colours.cpp
          src/common/format.cpp
          src/common/icons.cpp
          src/common/menus.cpp
          src/common/panel.cpp
          src/common/picker.cpp
          src/common/rows.cpp
          src/common/settings.cpp
          src/common/states.cpp
          src/common/widgets.cpp
          src/guards/ways_out.cpp
          src/guards/why_not_view.cpp
          src/history/filter.cpp
          src/history/filter_bar.cpp
          src/history/history_view.cpp
          src/history/row.cpp
          src/history/row_painter.cpp
          src/history/row_window.cpp
          src/history/why.cpp
          src/inspector.cpp
          src/machines/machine_list.cpp
          src/machines/roster.cpp
          src/shell/file_menu.cpp
          src/shell/footer.cpp
          src/shell/machine_header.cpp
          src/shell/settings_file.cpp
          src/shell/shell.cpp
          src/shell/stepping.cpp
          src/shell/toolbar.cpp
          src/shell/workspace.cpp
          src/values/plot.cpp
          src/values/values_view.cpp
          src/views.cpp
  DEPENDS live
  USES_PUBLIC imgui)
statelens_add_folders(src/graph src/tracks src/analysis)
