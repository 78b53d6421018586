#include "props/expected_failures.h"

#include <fmt/format.h>

#include <fstream>

#include "src/store/out_dir.h"

namespace mpifuzz {

std::string ExpectedFailuresPath(const std::string& library) {
  return fmt::format("props/expected_failures/{}.txt", OutDir::DefaultFor(library).filename().string());
}

std::vector<Traits> ReadExpectedFailures(const std::string& path) {
  std::vector<Traits> patterns;
  std::ifstream in(path);
  int number = 1;
  for (std::string line; std::getline(in, line); ++number) {
    const Traits pattern = TraitsNamed(line.substr(0, line.find('#')), fmt::format("{}:{}", path, number));
    if (pattern.any()) patterns.push_back(pattern);
  }
  return patterns;
}

}  // namespace mpifuzz
