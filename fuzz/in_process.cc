#include "fuzz/in_process.h"

#include <fmt/format.h>

#include <csignal>
#include <filesystem>
#include <memory>

#include "fuzz/subjects.h"
#include "props/expected_failures.h"
#include "src/campaign/describe.h"
#include "src/executor/interpreter.h"
#include "src/executor/probe.h"
#include "src/guide/case_features.h"
#include "src/launch/library_facts.h"
#include "src/mutate/mutator.h"
#include "src/plan/planner.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// No daemon, no shared memory and no listener beyond loopback, unless the user says otherwise.
const mpifuzz_binding& StartAlone() {
  for (const auto& [name, value] : {std::pair("OMPI_MCA_ess_singleton_isolated", "1"),
                                    {"OMPI_MCA_pml", "ob1"},
                                    {"OMPI_MCA_btl", "self"},
                                    {"OMPI_MCA_osc", "^ucx"},
                                    {"OMPI_MCA_coll", "^ucc,hcoll"},
                                    {"OMPI_MCA_memory", "^patcher"},
                                    {"UCX_TLS", "self"},
                                    {"UCX_MEM_EVENTS", "no"},
                                    {"FI_PROVIDER", "tcp"},
                                    {"FI_TCP_IFACE", "lo"},
                                    {"FI_MR_CACHE_MONITOR", "disabled"}}) {
    setenv(name, value, 0);
  }
  const mpifuzz_binding& binding = *mpifuzz_start(nullptr, nullptr, 0);
  // Libraries catch these, and an engine would then not see a crash.
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGINT, SIGTERM})
    std::signal(signal, SIG_DFL);
  return binding;
}

// `bazel run` and `bazel test` start in the folder of the data files.
fs::path KnownBugsFolder() {
  const fs::path folder = "corpus/findings";
  return fs::exists(folder) ? folder : (fs::read_symlink("/proc/self/exe") += ".runfiles/mpifuzz") / folder;
}

class Harness {
 public:
  explicit Harness(std::string_view target) : options_(SubjectOptions(target)) {
    options_.capabilities = facts_.capabilities;
    fmt::print(stderr, "mpifuzz: {} on {}, with {} expected failures left out\n", target, facts_.name,
               expected_failures_.size());
  }

  ~Harness() {
    fmt::print(stderr, "mpifuzz: {} cases passed\n", passed_);
    binding_.calls[mpifuzz_Finalize][0](nullptr);
  }
  Harness(const Harness&) = delete;
  Harness& operator=(const Harness&) = delete;

  std::string_view Mutate(std::string_view input, std::string_view other, unsigned seed) {
    // So that the engine's -seed decides the mutants too.
    if (options_.seed == 0) {
      options_.seed = uint64_t{seed} + 1;
      mutator_.reset();
    }
    mutator().Mutate(input, other, expected_failures_);
    return mutator().Text();
  }

  void Check(std::string_view text) {
    const Case* const c = mutator().Read(text);
    if (c == nullptr || !mutator().Adopts(*c) || traits_.Meets(*c, expected_failures_)) return;
    state_->failure_count = 0;
    state_->waited_steps = 0;
    const bool alive = interpreter_.Run(planner_.Lower(*c, 0));
    if (state_->failure_count > 0) Judge(FailedCase(*c, state_->failures[0]));
    if (!alive) std::abort();
    ++passed_;
    ListCaseFeatures(*c, state_->waited_steps, features_);
    std::ranges::for_each(features_, NoteFeature);
  }

 private:
  Mutator& mutator() { return mutator_ ? *mutator_ : mutator_.emplace(options_, 1); }

  static void Judge(const FailedCase& failed) {
    if (failed.diagnosis.symptom.area == Area::kDisputedBounds) return;
    const Description description = Describe(failed, failed.diagnosis.traits);
    fmt::print(stderr, "mpifuzz: {}. {}\nmpifuzz: its traits: {}\n", description.title, description.observed,
               fmt::join(TraitNames(failed.diagnosis.traits), " "));
    std::abort();
  }

  GeneratorOptions options_;
  const mpifuzz_binding& binding_ = StartAlone();
  const LibraryFacts facts_ = FactsFrom(binding_.version, Probe(binding_));
  const std::vector<Traits> expected_failures_ = ExpectedFailures(KnownBugsFolder(), facts_.name);
  const std::unique_ptr<RankState> state_ = std::make_unique<RankState>();
  const std::unique_ptr<FixedStorage> objects_ = std::make_unique<FixedStorage>();
  Interpreter interpreter_{binding_, *state_, *objects_};
  std::optional<Mutator> mutator_;
  Planner planner_;
  TraitFinder traits_;
  std::vector<uint32_t> features_;
  int64_t passed_ = 0;
};

Harness* harness;

}  // namespace

void StartInProcess(std::string_view target) {
  static Harness only(target);
  harness = &only;
  // The user's corpus and crash files belong where `bazel run` was typed.
  if (const char* const users_folder = std::getenv("BUILD_WORKING_DIRECTORY")) fs::current_path(users_folder);
}

void CheckInProcess(std::string_view text) { harness->Check(text); }

std::string_view MutateInput(std::string_view input, std::string_view other, unsigned seed) {
  return harness->Mutate(input, other, seed);
}

}  // namespace mpifuzz

// Libraries keep much until they exit. `mpifuzz fuzz --only leaks` finds the leaks that grow.
// NOLINTNEXTLINE(*-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] const char* __asan_default_options() { return "detect_leaks=0"; }
