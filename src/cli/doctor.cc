#include <fmt/format.h>

#include <sstream>

#include "src/campaign/confirm.h"
#include "src/campaign/describe.h"
#include "src/case/errors.h"
#include "src/cli/commands.h"
#include "src/emit/emit_c.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

void Say(std::string_view topic, const std::string& text) {
  fmt::print("{:<12}{}\n", fmt::format("{}:", topic), text);
  std::fflush(stdout);
}

std::string OptionalParts(const Capabilities& has) {
  std::vector<std::string_view> absent;
  for (int i = 0; i < kLeafCount; ++i) {
    if (!has.leaves[i]) absent.push_back(LeafOf(TypeId{i}).name);
  }
  const auto has_or_no = [](bool present) { return present ? "has the" : "no"; };
  return fmt::format(
      "{} large-count (_c) calls; {} partitioned calls; {} persistent collectives; {} MPI_Isendrecv calls; "
      "{} predefined types{}{}",
      has_or_no(has.c_calls), has_or_no(has.partitioned), has_or_no(has.persistent_collectives),
      has_or_no(has.isendrecv), has.leaves.count(), absent.empty() ? "" : ", without ",
      fmt::join(absent, " "));
}

// As the library itself reports them: MPICH its device, Open MPI its components.
std::string BuiltTransports(const Target& target, const LibraryFacts& facts) {
  const fs::path info = target.library().launcher().parent_path() / "ompi_info";
  const bool open_mpi = facts.name.starts_with("Open MPI") && fs::exists(info);
  std::istringstream lines(open_mpi ? RunToEnd({info}).output : facts.version);
  Strings found;
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string first, label, value;
    words >> first >> label >> value;
    if (label == "Device:") found.push_back(value);
    if (label == "btl:" || label == "pml:" || label == "mtl:") found.push_back(label + value);
  }
  return found.empty() ? "not reported" : fmt::format("{}", fmt::join(found, " "));
}

std::string VerbsDevices() {
  Strings names;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator("/sys/class/infiniband", error))
    names.push_back(entry.path().filename());
  return names.empty() ? "none" : fmt::format("{}", fmt::join(names, " "));
}

bool PassesKnownGoodCase(Runner& runner, int ranks, std::string_view transport) {
  const std::optional<FailedCase> failed = runner.Run(KnownGoodCase(ranks), kConfirmHangLimit);
  if (!failed) {
    Say(transport, fmt::format("ok: a known-good case passes on {} rank{}", ranks, ranks == 1 ? "" : "s"));
    return true;
  }
  const Description description = Describe(*failed, {});
  Say(transport, fmt::format("FAILED on a case that every working library passes: {}. {}\n{}",
                             description.title, description.observed, runner.World(ranks).last_words()));
  return false;
}

}  // namespace

ExitStatus DoctorCommand(const Arguments& arguments) {
  const Target target(arguments.Library(), arguments.env, arguments.Native());
  Say("wrapper", target.library().wrapper());
  Say("launcher", fmt::format("{} ({})", target.library().launcher().string(), target.launcher_version()));
  const Coverage coverage;
  Runner runner(target, Deadline::Never(), &coverage);
  const LibraryFacts facts = runner.World(1).Facts();
  Say("library", facts.name);
  Say("offers", OptionalParts(facts.capabilities));
  const Strings& sanitizers = target.library().sanitizers().names;
  Say("sanitizers", sanitizers.empty() ? "none" : fmt::format("{}", fmt::join(sanitizers, " ")));
  Say("coverage", coverage.EdgeCount() > 0 ? fmt::format("{} edges", coverage.EdgeCount())
                                           : "none, so features of the cases guide the engines");
  Say("transports", BuiltTransports(target, facts));
  Say("infiniband", VerbsDevices());
  const bool alone = PassesKnownGoodCase(runner, 1, "self");
  if (!PassesKnownGoodCase(runner, 2, arguments.Native() ? "native" : "shm") || !alone) return kFound;

  const ProgramResult result =
      RunProgram(target, EmitC(KnownGoodCase(2), {.title = "A known-good case"}), 2, 1, kConfirmHangLimit);
  if (result.kind != ProgramResult::kPassed)
    throw SetupError("a known-good C program fails, so findings could not be confirmed:\n" + result.output);
  Say("programs", "ok: a reproducer compiles and runs");
  return kNothingFound;
}

}  // namespace mpifuzz
