// A name for a trace that is removed afterwards.
#pragma once

#include <filesystem>
#include <random>
#include <string>

namespace bench {

struct ScratchFile {
  ScratchFile() = default;
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove(path, ignored);
  }

  std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("statelens-bench-" + std::to_string(std::random_device{}()));
};

}  // namespace bench
