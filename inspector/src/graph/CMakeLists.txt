target_sources(
  statelens_inspector
  PRIVATE camera.cpp
          diagram.cpp
          graph_view.cpp
          layers.cpp
          layers_order.cpp
          layers_place.cpp
          layout.cpp
          painter.cpp
          ranks.cpp)
