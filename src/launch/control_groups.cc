#include "src/launch/control_groups.h"

#include <fstream>

namespace mpifuzz {

std::vector<std::filesystem::path> ControlGroups(const std::string& controller) {
  std::vector<std::filesystem::path> folders;
  // Each line is ID:CONTROLLERS:PATH, with no controllers in version 2; see cgroups(7).
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const size_t start = line.find(':') + 1, end = line.find(":/");
    if (end == std::string::npos) continue;
    const std::string controllers = line.substr(start, end - start);
    if (!controllers.empty() && !("," + controllers + ",").contains("," + controller + ",")) continue;
    folders.push_back(std::filesystem::path("/sys/fs/cgroup") / controllers);
    for (const auto& part : std::filesystem::path(line.substr(end + 2)))
      folders.push_back(folders.back() / part);
  }
  return folders;
}

}  // namespace mpifuzz
