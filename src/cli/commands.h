// The subcommands. Each returns the exit status, or throws InputError or SetupError.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace mpifuzz {

enum ExitStatus : uint8_t { kNothingFound = 0, kFound = 1, kBadInput = 2, kCouldNotTest = 125 };

struct BuildArguments {
  std::string source, prefix, compiler, device, datatype_engine;
  std::optional<int> kernel_nesting;
  int jobs = 0;
  std::vector<std::string> configure;
};

// What the command line gave; each subcommand accepts a part of it.
struct Arguments {
  std::vector<std::string> libraries, env, only, skip, cases, hosts, profiles, baselines, compared, command;
  std::vector<std::string> forwarded,
      for_sbatch;  // The options of `submit` that are those of `fuzz`, and the rest.
  std::string time, out, payload, memory, transport, launcher, engine, junit, worker, io_folder,
      fail_on = "unconfirmed";
  std::optional<std::string> corpus;
  std::optional<int64_t> case_count;
  std::optional<uint64_t> seed;
  std::optional<size_t> keep;
  int ranks = 0, jobs = 0, nodes = 1, workers = 1;
  bool update = false, dry_run = false, json = false;
  BuildArguments build;

  std::string Library() const { return libraries.empty() ? "" : libraries.front(); }
};

ExitStatus FuzzCommand(const Arguments& arguments);
ExitStatus ReplayCommand(const Arguments& arguments);
ExitStatus MinimizeCommand(const Arguments& arguments);
ExitStatus EmitCCommand(const Arguments& arguments);
ExitStatus ReportCommand(const Arguments& arguments);
ExitStatus MergeCommand(const Arguments& arguments);
// Its status is that of the recorded command.
ExitStatus RecordCommand(const Arguments& arguments);
ExitStatus SubmitCommand(const Arguments& arguments);
ExitStatus StatusCommand(const Arguments& arguments);
ExitStatus AcceptCommand(const Arguments& arguments);
ExitStatus DoctorCommand(const Arguments& arguments);
ExitStatus BuildMpiCommand(const Arguments& arguments);

}  // namespace mpifuzz
