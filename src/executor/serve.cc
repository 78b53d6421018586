// The loop of a rank: waits for the driver's commands and runs their cases.
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <exception>

#include "src/executor/interpreter.h"
#include "src/executor/probe.h"
#include "src/executor/signals.h"
#include "src/generate/generator.h"
#include "src/plan/planner.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

class Server {
 public:
  Server(const mpifuzz_binding& binding, Control& control, FixedStorage& on_stack)
      : binding_(binding),
        control_(control),
        state_(control.ranks[binding.rank]),
        interpreter_(binding, state_, on_stack) {}

  [[noreturn]] void Serve() {
    InstallSignalHandlers(state_);
    if (binding_.rank == 0) {
      std::snprintf(control_.version.data(), control_.version.size(), "%s", binding_.version);
      control_.capabilities = Probe(binding_);
    }
    control_.world_size = binding_.ranks;
    state_.pid = getpid();
    for (;;) {
      state_.busy = false;
      sem_post(&control_.done);
      while (sem_wait(&state_.go) != 0) {
      }
      const YieldWhenStuck yielding(binding_.ranks > 1);
      if (!(control_.command.kind == Command::kBatch ? RunBatch() : RunText())) _exit(EXIT_FAILURE);
    }
  }

 private:
  bool RunBatch() {
    const Batch& batch = control_.command.batch;
    Generator generator(batch.options);
    for (int64_t index = batch.first_case; index < batch.end_case; ++index) {
      Begin(index);
      generator.Generate(index, binding_.ranks, case_);
      traits_.Steer(case_, batch.Avoided());
      if (!interpreter_.Run(planner_.Lower(case_, binding_.rank))) return false;
    }
    return true;
  }

  bool RunText() {
    Begin(0);
    case_ = ParseCase({control_.text.data(), control_.command.text_bytes}, "the driver's case");
    const Plan& plan = planner_.Lower(case_, binding_.rank);
    sigjmp_buf after_fault;
    if (sigsetjmp(after_fault, 0) != 0) {
      Resume(plan);
      return true;
    }
    if (control_.command.survive_faults && binding_.ranks == 1) ResumeAt(&after_fault);
    const bool alive = RunBelowCushion(plan);
    ResumeAt(nullptr);
    return alive;
  }

  // A library that overruns a buffer on its stack then spares the frames that Resume returns to.
  [[gnu::noinline]] bool RunBelowCushion(const Plan& plan) {
    [[maybe_unused]] volatile char cushion[64 << 10];
    cushion[0] = 0;
    const bool alive = interpreter_.Run(plan, true);
    cushion[sizeof cushion - 1] = 0;
    return alive;
  }

  void Resume(const Plan& plan) {
    ResumeAt(nullptr);
    interpreter_.Report({.kind = Failure::kCrash,
                         .in_call = state_.in_call.exchange(false),
                         .signal = state_.signal.exchange(0),
                         .site = state_.fault_site.exchange(0)});
    // A lone rank's plan has every op, so an op's number is its place.
    if (state_.op < 0 || !Communicates(plan.ops[state_.op].call.function)) return;
    // Leaves the half-delivered message behind.
    for (const Constant comm : {Constant::kCOMM_WORLD, Constant::kCOMM_SELF})
      binding_.duplicate_comm(&binding_.constants[static_cast<int>(comm)]);
  }

  void Begin(int64_t index) {
    state_.op.store(-1, std::memory_order_relaxed);
    state_.case_index.store(index, std::memory_order_relaxed);
    state_.progress.store(state_.progress.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

  const mpifuzz_binding& binding_;
  Control& control_;
  RankState& state_;
  Interpreter interpreter_;
  Case case_;
  TraitFinder traits_;
  Planner planner_;
};

}  // namespace
}  // namespace mpifuzz

int mpifuzz_serve(const mpifuzz_binding* binding, const char* control_path) {
  const int file = open(control_path, O_RDWR | O_CLOEXEC);
  void* const memory = mmap(nullptr, sizeof(mpifuzz::Control), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED || binding->rank >= mpifuzz::kMaxRanks) {
    std::fprintf(stderr, "rank %d cannot reach the driver through %s\n", binding->rank, control_path);
    return EXIT_FAILURE;
  }
  close(file);
  auto& control = *static_cast<mpifuzz::Control*>(memory);
  try {
    mpifuzz::FixedStorage on_stack;  // NOLINT(*-member-init): every object is filled when it is placed.
    mpifuzz::Server(*binding, control, on_stack).Serve();
  } catch (const std::exception& error) {
    std::snprintf(control.harness_error.data(), control.harness_error.size(), "%s", error.what());
  }
  return EXIT_FAILURE;
}
