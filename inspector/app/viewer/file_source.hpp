// A trace file in the viewer, loaded a slice at a time.
#pragma once

#include <memory>

#include "statelens/trace/reader.hpp"
#include "viewer/source.hpp"

namespace statelens::app {

/// Opens it on another thread.
[[nodiscard]] std::unique_ptr<Source> view_file(const std::filesystem::path& path);
[[nodiscard]] std::unique_ptr<Source> view_file(const std::filesystem::path& path, TraceReader reader);

}  // namespace statelens::app
