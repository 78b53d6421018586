#pragma once

#include <unistd.h>

#include <filesystem>

#include "src/launch/confine_protocol.h"

namespace mpifuzz {

// A launch's scratch folder, and the files elsewhere that the preloaded library has noted in it.
inline void RemoveLeftovers(const std::filesystem::path& scratch) {
  namespace fs = std::filesystem;
  std::error_code error;
  for (fs::directory_iterator entry(scratch, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename().string().starts_with(kSegmentNotePrefix))
      unlink(fs::read_symlink(entry->path(), error).c_str());
  }
  fs::remove_all(scratch, error);
}

}  // namespace mpifuzz
