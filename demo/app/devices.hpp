// The real mouse and keyboard, as far as they belong to the scene and not to the panel.
#pragma once

#include "world/camera.hpp"
#include "world/input.hpp"

struct GLFWwindow;

namespace demo {

/// Call it within a Dear ImGui frame. The scene fills `scene_size` at the top left of the window.
void read_devices(GLFWwindow* window, const Camera& camera, vec2 scene_size, Input& input);

}  // namespace demo
