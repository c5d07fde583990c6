// The triangles of a rounded box of any size.
#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

namespace demo {

/// A ball cut into its eight octants. A vertex lands at `corner * (half_size - radius) + normal * radius`, which pulls
/// the octants apart into the corners of a box.
struct Mesh {
  struct Vertex {
    glm::vec3 normal;
    glm::vec3 corner;
  };
  std::vector<Vertex> vertices;
  std::vector<std::uint16_t> indices;
};

/// `steps` is the number of facets in a quarter turn.
[[nodiscard]] Mesh rounded_box_mesh(int steps);

}  // namespace demo
