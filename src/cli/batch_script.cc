#include "src/cli/batch_script.h"

#include <fmt/format.h>

#include <cmath>

#include "src/case/errors.h"
#include "src/launch/shell_words.h"

namespace mpifuzz {
namespace {

// Slurm may send the signal a minute early.
constexpr int kSpareMinutes = 3;

constexpr std::string_view kScript = R"(#!/bin/bash
#SBATCH --job-name=mpifuzz
#SBATCH --array=1-{workers}
#SBATCH --nodes={nodes}
{resources}#SBATCH --signal=B:USR1@60
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output="{logs}/%A_%a.log"

cd {folder} || exit 125
# A requeued worker has the same name, and so goes on with the time that it has left.
{program} fuzz --worker="$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID"{options} &
worker=$!

# Just before the time limit, the worker saves its state. At a scancel it gets the signal by itself.
again=false
trap 'again=true; kill "$worker"' USR1
trap : TERM
while kill -0 "$worker" 2>/dev/null; do wait "$worker"; done
wait "$worker"
status=$?

# One that could not go on after a long while, as when it has used up Slurm's MaxStepCount, gets a fresh job.
if $again || ((status == 125 && SECONDS > 1800)); then
  scontrol requeue "${{SLURM_ARRAY_JOB_ID}}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
)";

std::string AsFilePattern(const std::filesystem::path& path) {
  std::string pattern;
  for (const char c : path.string()) {
    if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ')
      throw InputError(
          fmt::format("--out: sbatch cannot write logs to {:?}, because of its {:?}", path.string(), c));
    pattern.append(c == '%' ? 2 : 1, c);
  }
  return pattern;
}

}  // namespace

std::string BatchScript(const BatchJob& job) {
  std::string resources, options;
  if (job.cores > 0) resources += fmt::format("#SBATCH --cpus-per-task={}\n", job.cores);
  if (job.time) {
    const auto minutes = static_cast<int64_t>(std::ceil(job.time->count() / 60)) + kSpareMinutes;
    resources += fmt::format("#SBATCH --time={}:{:02}:00\n", minutes / 60, minutes % 60);
  }
  for (const std::string& option : job.options) options += " \\\n  " + ShellWord(option);
  return fmt::format(kScript, fmt::arg("workers", job.workers), fmt::arg("nodes", job.nodes),
                     fmt::arg("resources", resources), fmt::arg("logs", AsFilePattern(job.logs)),
                     fmt::arg("folder", ShellWord(job.folder)), fmt::arg("program", ShellWord(job.program)),
                     fmt::arg("options", options));
}

}  // namespace mpifuzz
