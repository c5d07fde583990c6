// Draws a picture with OpenGL 3.3: one sun, shadows and multisampling.
#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

#include "world/camera.hpp"
#include "world/picture.hpp"

namespace demo {

/// Needs a current context, which frees its objects when it goes.
class Renderer {
 public:
  Renderer();

  /// Fills `size` pixels at the bottom left of the window.
  void draw(const Picture& picture, const Camera& camera, glm::ivec2 size);

 private:
  struct Model {
    unsigned vertex_array = 0;
    int index_count = 0;
  };

  [[nodiscard]] Model make_model(int steps) const;
  void resize(glm::ivec2 size);
  void draw_solids(std::span<const Solid> solids) const;

  unsigned lit_program_;
  unsigned shadow_program_;
  unsigned instances_ = 0;
  unsigned shadow_map_ = 0;
  unsigned shadow_target_ = 0;
  unsigned target_ = 0;
  unsigned colour_samples_ = 0;
  unsigned depth_samples_ = 0;
  Model fine_;
  Model medium_;
  Model coarse_;
  glm::ivec2 size_{0};
  std::vector<Solid> opaque_;
  std::vector<Solid> translucent_;
};

}  // namespace demo
