#include "src/launch/slurm.h"

#include <fmt/format.h>

#include <cstdlib>

#include "src/case/errors.h"
#include "src/case/text_file.h"
#include "src/launch/compiler.h"

namespace mpifuzz {
namespace {

std::optional<int> NumberIn(const char* variable) {
  const char* const text = std::getenv(variable);
  if (text == nullptr) return std::nullopt;
  return std::max(1, static_cast<int>(std::strtol(text, nullptr, 10)));
}

}  // namespace

std::optional<Allocation> Allocation::Current() {
  if (std::getenv("SLURM_JOB_ID") == nullptr) return std::nullopt;
  return Allocation{NumberIn("SLURM_JOB_NUM_NODES").value_or(1), NumberIn("SLURM_CPUS_ON_NODE")};
}

Strings Allocation::Hosts() {
  const Finished listed = RunToEnd({"scontrol", "show", "hostnames"}, {}, Deadline::Never(), Job::kAll);
  if (listed.status != 0) throw SetupError("scontrol cannot list the nodes of this job: " + listed.output);
  return WordsOf(listed.output);
}

Strings Allocation::SrunLines(int nodes) {
  if (OnPath("srun").empty()) return {};
  const std::string offered = RunToEnd({"srun", "--mpi=list"}).output;
  // Several launches share the allocation, and have more ranks than it has cores.
  const std::string options = fmt::format(
      "--nodes={} --ntasks={{ranks}} --cpus-per-task=1 --distribution=cyclic --overlap --overcommit "
      "--cpu-bind=none --kill-on-bad-exit=1 --export=ALL",
      nodes);
  Strings lines = {"srun " + options};
  for (const char* pmi : {"pmix", "pmi2", "cray_shasta"}) {
    if (offered.contains(pmi)) lines.push_back(fmt::format("srun --mpi={} {}", pmi, options));
  }
  return lines;
}

bool IsVariableOfOuterLaunch(std::string_view name) {
  return name.starts_with("SLURM_") || name.starts_with("PMI_") ||
         (name.starts_with("PMIX_") && !name.starts_with("PMIX_MCA_") && name != "PMIX_INSTALL_PREFIX");
}

}  // namespace mpifuzz
