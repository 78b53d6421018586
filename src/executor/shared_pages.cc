#include "src/executor/shared_pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <string_view>

namespace mpifuzz {
namespace {

// A mapping of a device may be its registers.
bool IsMemory(std::string_view path) {
  return path.starts_with("/dev/shm/") || path.starts_with("/dev/zero") ||
         (path.starts_with('/') && !path.starts_with("/dev/") && !path.starts_with("/sys/"));
}

}  // namespace

void SharedPages::ForEachResidentPage(auto visit) const {
  const size_t page_bytes = zeros_.size();
  for (const std::span<char> mapping : mappings_) {
    std::vector<unsigned char> resident(mapping.size() / page_bytes);
    mincore(mapping.data(), mapping.size(), resident.data());
    for (size_t page = 0; page < resident.size(); ++page) {
      if ((resident[page] & 1) != 0) visit(mapping.subspan(page * page_bytes, page_bytes));
    }
  }
}

SharedPages::SharedPages(const void* left_out) : zeros_(getpagesize(), '\0') {
  FILE* const maps = std::fopen("/proc/self/maps", "re");
  for (std::array<char, 4352> line{}; std::fgets(line.data(), line.size(), maps) != nullptr;) {
    void *begin = nullptr, *end = nullptr;
    int path = 0;
    std::sscanf(line.data(), "%p-%p rw-s %*s %*s %*s %n", &begin, &end, &path);
    if (path != 0 && begin != left_out && IsMemory(&line[path]))
      mappings_.emplace_back(static_cast<char*>(begin), static_cast<char*>(end));
  }
  std::fclose(maps);
  ForEachResidentPage([&](std::span<char> page) {
    if (const std::string_view contents(page.data(), page.size()); contents != zeros_)
      pages_[page.data()] = contents;
  });
}

void SharedPages::Restore() const {
  ForEachResidentPage([&](std::span<char> page) {
    const auto saved = pages_.find(page.data());
    const std::string& contents = saved == pages_.end() ? zeros_ : saved->second;
    if (contents != std::string_view(page.data(), page.size())) contents.copy(page.data(), page.size());
  });
}

}  // namespace mpifuzz
