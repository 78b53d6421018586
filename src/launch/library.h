// An installed MPI library: how to compile against it, and its rank program.
#pragma once

#include <filesystem>
#include <string>

#include "src/launch/job.h"
#include "src/launch/sanitizers.h"

namespace mpifuzz {

class Library {
 public:
  // `name` is an install prefix or a compiler wrapper; "" means mpicc on PATH. Builds the rank program unless
  // it is cached. Throws InputError if `name` names nothing, and SetupError if the library cannot be used.
  explicit Library(const std::string& name);

  const std::filesystem::path& wrapper() const { return wrapper_; }
  const std::filesystem::path& rank_program() const { return rank_program_; }
  const Sanitizers& sanitizers() const { return sanitizers_; }

  // `arguments` are the compiler's: sources, output and flags.
  Finished Compile(const Strings& arguments, const Deadline& deadline = Deadline::Never()) const;

  // What keeps its programs quiet, and its sanitizers as mpifuzz expects them.
  Strings QuietEnv() const;
  // The rank program answers these without MPI_Init, and so without a launcher.
  std::string Ask(const std::string& question) const;
  std::string Version() const;

  // Builds it at first use. Throws SetupError.
  std::filesystem::path RecordingLayer() const;

 private:
  void BuildOnce(const std::filesystem::path& result, Strings arguments) const;
  void ChooseCompiler(const std::string& shown);
  void BuildRankProgram(const std::string& shown);

  std::filesystem::path wrapper_, rank_program_;
  Sanitizers sanitizers_;
  Strings compiler_env_, link_flags_;
};

}  // namespace mpifuzz
