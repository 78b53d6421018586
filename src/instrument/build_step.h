// Runs the commands of a library's build, one after the other, into one log.
#pragma once

#include <filesystem>
#include <fstream>
#include <functional>

#include "src/launch/job.h"

namespace mpifuzz {

struct BuildStep {
  std::string name;
  std::filesystem::path folder;  // In which the command runs.
  Strings command;
};

struct BuildProgress {
  std::string_view step;
  Seconds elapsed;
  int64_t lines;  // That the step has printed.
  bool ended;
};

class BuildLog {
 public:
  using Show = std::function<void(const BuildProgress&)>;

  // Throws InputError if the file cannot be written.
  BuildLog(std::filesystem::path file, Show show);

  // Throws SetupError, with the end of the step's output, if it fails.
  void Run(const BuildStep& step);

 private:
  std::filesystem::path file_;
  std::ofstream out_;
  Show show_;
};

}  // namespace mpifuzz
