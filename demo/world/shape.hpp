// The one solid that every scene is made of: a box with rounded edges, which is also a ball and a capsule.
#pragma once

#include <glm/vec3.hpp>
#include <optional>

namespace demo {

using glm::vec3;

struct Ray {
  vec3 origin;
  vec3 direction;  ///< Of length 1.

  [[nodiscard]] vec3 at(float distance) const { return origin + direction * distance; }
  /// Where the ray meets the level plane at `height`, if it does.
  [[nodiscard]] std::optional<vec3> at_height(float height) const;
};

struct Shape {
  vec3 centre{0};
  vec3 half_size{0.5F};
  float radius = 0;  ///< Of the edges; no more than the smallest half size.
  float yaw = 0;     ///< Radians about the vertical.

  [[nodiscard]] static Shape box(vec3 centre, vec3 half_size, float yaw = 0);
  [[nodiscard]] static Shape ball(vec3 centre, float radius);
  [[nodiscard]] static Shape capsule(vec3 centre, float radius, float height);

  /// From the surface to `point`; negative inside.
  [[nodiscard]] float distance_to(vec3 point) const;
  /// How far along `ray` the surface is, if the ray meets it.
  [[nodiscard]] std::optional<float> hit_by(const Ray& ray) const;
};

/// `vector` turned about the vertical. A yaw of zero faces +z.
[[nodiscard]] vec3 turned(vec3 vector, float yaw);
[[nodiscard]] float yaw_towards(vec3 direction);

}  // namespace demo
