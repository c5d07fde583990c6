#include "render/mesh.hpp"

#include <cmath>
#include <numbers>

namespace demo {

Mesh rounded_box_mesh(int steps) {
  const int quarter = steps + 1;
  const int rings = 2 * quarter;
  const int columns = 4 * quarter;
  // Each quarter begins at the angle at which the last one ended.
  const auto angle = [&](int index) {
    const int facets = index - index / quarter;
    return static_cast<float>(facets) / static_cast<float>(steps) * std::numbers::pi_v<float> / 2;
  };

  Mesh mesh;
  for (int ring = 0; ring < rings; ++ring) {
    for (int column = 0; column < columns; ++column) {
      const float across = std::sin(angle(ring));
      const int side = column / quarter;
      mesh.vertices.push_back(
          {{across * std::sin(angle(column)), std::cos(angle(ring)), across * std::cos(angle(column))},
           {side < 2 ? 1 : -1, ring < quarter ? 1 : -1, side == 0 || side == 3 ? 1 : -1}});
    }
  }

  const auto at = [&](int ring, int column) { return static_cast<std::uint16_t>(ring * columns + column % columns); };
  const auto add_quad = [&](std::uint16_t a, std::uint16_t b, std::uint16_t c, std::uint16_t d) {
    mesh.indices.insert(mesh.indices.end(), {a, b, c, a, c, d});
  };
  for (int ring = 0; ring + 1 < rings; ++ring) {
    for (int column = 0; column < columns; ++column) {
      add_quad(at(ring, column), at(ring + 1, column), at(ring + 1, column + 1), at(ring, column + 1));
    }
  }
  const int last = rings - 1;
  add_quad(at(0, 0), at(0, quarter), at(0, 2 * quarter), at(0, 3 * quarter));
  add_quad(at(last, 3 * quarter), at(last, 2 * quarter), at(last, quarter), at(last, 0));
  return mesh;
}

}  // namespace demo
