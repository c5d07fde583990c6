#include "statelens/model/kinds.hpp"

#include "statelens/trace/file_actions.hpp"

#include "statelens/trace/tunables.hpp"

namespace statelens {

std::vector<FileAction> file_actions() {
  using Path = std::filesystem::path;
  return {
      {.label = "Save tunables",
       .file_name = "tunables.json",
       .run = [](Session& session, MachineId, const Path& path) { return save_tunables(session, path); }},
      {.label = "Load tunables",
       .file_name = "tunables.json",
       .loads = true,
       .run = [](Session& session, MachineId, const Path& path) { return load_tunables(session, path); }},
  };
}

}  // namespace statelens
