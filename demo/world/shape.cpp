#include "world/shape.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace demo {

std::optional<vec3> Ray::at_height(float height) const {
  const float distance = (height - origin.y) / direction.y;
  if (!std::isfinite(distance) || distance < 0) return std::nullopt;
  return at(distance);
}

Shape Shape::box(vec3 centre, vec3 half_size, float yaw) {
  return {centre, half_size, std::min({0.06F, half_size.x, half_size.y, half_size.z}), yaw};
}

Shape Shape::ball(vec3 centre, float radius) { return {centre, vec3{radius}, radius}; }

Shape Shape::capsule(vec3 centre, float radius, float height) { return {centre, {radius, height / 2, radius}, radius}; }

float Shape::distance_to(vec3 point) const {
  const vec3 beyond = glm::abs(turned(point - centre, -yaw)) - half_size + radius;
  return glm::length(glm::max(beyond, 0.0F)) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0F) - radius;
}

// Sphere tracing. The shape is convex, so a ray that starts to draw away from it has missed.
std::optional<float> Shape::hit_by(const Ray& ray) const {
  constexpr float touching = 0.001F;
  float travelled = 0;
  float gap = distance_to(ray.origin);
  while (gap > touching) {
    travelled += gap;
    const float next_gap = distance_to(ray.at(travelled));
    if (!(next_gap < gap)) return std::nullopt;
    gap = next_gap;
  }
  return travelled;
}

vec3 turned(vec3 vector, float yaw) {
  const float sine = std::sin(yaw);
  const float cosine = std::cos(yaw);
  return {cosine * vector.x + sine * vector.z, vector.y, cosine * vector.z - sine * vector.x};
}

float yaw_towards(vec3 direction) { return std::atan2(direction.x, direction.z); }

}  // namespace demo
