// The loop of a rank: waits for the driver's commands and runs their cases.
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

#include <cinttypes>
#include <cstdio>
#include <exception>

#include "src/executor/asan.h"
#include "src/executor/edge_sweeper.h"
#include "src/executor/forking.h"
#include "src/executor/interpreter.h"
#include "src/executor/probe.h"
#include "src/executor/signals.h"
#include "src/generate/generator.h"
#include "src/plan/planner.h"
#include "src/steer/step_traits.h"
#include "src/wire/case_codec.h"
#include "src/wire/confine_protocol.h"
#include "src/wire/map_shared.h"
#include "src/wire/system_counters.h"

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
    if (binding_.rank == 0) {
      std::snprintf(control_.version.data(), control_.version.size(), "%s", binding_.version);
      control_.capabilities = Probe(binding_);
    }
    const std::span modules(binding_.modules, binding_.module_count);
    auto* const table = modules.empty() ? nullptr : MapShared<EdgeTable>(control_.edge_table_path.data());
    if (table != nullptr && (binding_.rank == 0 || control_.relayed)) PublishEdges(modules, *table);
    control_.world_size = binding_.ranks;
    if (control_.forked) interpreter_.SkipFileNames(ForkWorkers(control_, binding_.rank, binding_.ranks));
    InstallSignalHandlers(state_, control_.slowness);
    state_.pid = getpid();
    AwaitCommand();
    if (const int output = open(control_.output_path.data(), O_WRONLY | O_APPEND); output >= 0) {
      dup2(output, STDERR_FILENO);
      close(output);
    }
    if (table != nullptr) sweeper_ = EdgeSweeper(modules, *table);
    sweeper_.Sweep();
    for (;; AwaitCommand()) {
      const YieldWhenStuck yielding(binding_.ranks > 1);
      ListStackOfFault(control_.command.kind == Command::kSingle && !control_.command.feedback);
      if (!(control_.command.kind == Command::kBatch ? RunBatch() : RunSingle())) _exit(EXIT_FAILURE);
    }
  }

 private:
  void AwaitCommand() {
    state_.busy = false;
    sem_post(&control_.done);
    while (sem_wait(&state_.go) != 0) {
    }
  }

  bool RunBatch() {
    const Batch& batch = control_.command.batch;
    Generator generator(batch.options);
    case_.runs = 1;
    for (int64_t index = batch.first_case; index < batch.end_case; ++index) {
      Begin(index);
      generator.Generate(index, binding_.ranks, case_);
      traits_.Steer(case_, batch.Avoided());
      const Plan& plan = Lower();
      const bool alive = interpreter_.Run(plan);
      sweeper_.Sweep();
      if (!alive) return false;
      if (plan.is_program || index + 1 == batch.end_case) AwaitOthers();
    }
    return true;
  }

  bool RunSingle() {
    Begin(0);
    Decode(std::span(control_.encoded_case).first(control_.command.case_bytes), case_);
    const Plan& plan = Lower();
    state_.stacks_bytes = 0;
    const bool alive = interpreter_.Run(plan, !control_.command.feedback);
    state_.edge_count = sweeper_.Sweep(control_.command.feedback ? state_.edges : std::span<uint32_t>());
    if (alive && !HasMark(case_, Mark::kFinalize)) AwaitOthers();
    return alive;
  }

  const Plan& Lower() {
    constexpr int64_t kBytesForItemOfArray = 256;
    const Plan& plan = planner_.Lower(case_, binding_.rank);
    int64_t largest = 0, total = 0;
    const auto count = [&](int64_t bytes) { largest = std::max(largest, bytes), total += bytes; };
    for (const Buffer& buffer : plan.buffers) count(buffer.bytes);
    for (const Variable& variable : plan.variables) count(variable.length * kBytesForItemOfArray);
    constexpr int64_t kCopies = 8, kBytesForPeer = 16 << 20;
    if (need_memory_ != nullptr) need_memory_(kCopies * total + kBytesForPeer * binding_.ranks);
    // Only dense types make very large buffers, and they move much faster.
    const int64_t patience = 1 + std::min(largest >> 22, 64 + (largest >> 25));
    state_.patience.store(static_cast<int32_t>(patience), std::memory_order_relaxed);
    constexpr int64_t kSmallBytes = 256 << 10;
    state_.is_small.store(plan.is_program && !plan.writes_files && total < kSmallBytes,
                          std::memory_order_relaxed);
    return plan;
  }

  // A wildcard of one case must not catch a message of the next. And a peer's call may need this rank to go
  // on calling MPI (MPI 4.1, 2.9).
  void AwaitOthers() {
    constexpr int kBusyPolls = 200;
    if (binding_.ranks == 1) return;
    state_.arrived = true;
    ++control_.arrivals;
    if (control_.relayed) sem_post(&control_.done);
    all_arrivals_ += binding_.ranks;
    for (int polls = 0; control_.arrivals < all_arrivals_; ++polls) {
      binding_.make_progress();
      polls < kBusyPolls ? sched_yield() : usleep(200);
    }
    state_.arrived = false;
    // These polls are no part of the next case.
    sweeper_.Sweep();
  }

  void Begin(int64_t index) {
    state_.place.store({}, std::memory_order_relaxed);
    state_.waited_steps = 0;
    state_.case_index.store(index, std::memory_order_relaxed);
    state_.progress.store(state_.progress.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
  }

  const mpifuzz_binding& binding_;
  Control& control_;
  RankState& state_;
  Interpreter interpreter_;
  EdgeSweeper sweeper_;
  Case case_;
  TraitFinder traits_;
  Planner planner_;
  int64_t all_arrivals_ = 0;
  void (*const need_memory_)(long) = reinterpret_cast<void (*)(long)>(dlsym(RTLD_DEFAULT,
                                                                            kNeedMemoryFunction));
};

}  // namespace
}  // namespace mpifuzz

// Elsewhere a start is too short to gain from it.
void mpifuzz_prepare() { mpifuzz::YieldWhileStarting(mpifuzz::HasAsan()); }

void mpifuzz_note_report(int stops) { stops != 0 ? mpifuzz::NoteStop() : mpifuzz::NoteWarning(); }

void mpifuzz_print_traffic(const char* moment) {
  const int64_t packets = mpifuzz::VerbsPacketsSent();
  std::printf("counted %s %" PRId64 " %" PRId64 "\n", moment, mpifuzz::TcpBytesSent(), packets);
}

int mpifuzz_serve(const mpifuzz_binding* binding, const char* control_path) {
  mpifuzz::YieldWhileStarting(false);
  auto* const memory = mpifuzz::MapShared<mpifuzz::Control>(control_path);
  if (memory == nullptr || binding->rank >= mpifuzz::kMaxRanks) {
    std::fprintf(stderr, "rank %d cannot reach the driver through %s\n", binding->rank, control_path);
    return EXIT_FAILURE;
  }
  mpifuzz::Control& control = *memory;
  try {
    mpifuzz::FixedStorage on_stack;  // NOLINT(*-member-init): every object is filled when it is placed.
    mpifuzz::Server(*binding, control, on_stack).Serve();
  } catch (const std::bad_alloc&) {
    raise(mpifuzz::kOutOfMemorySignal);
  } catch (const std::exception& error) {
    std::snprintf(control.harness_error.data(), control.harness_error.size(), "%s", error.what());
  }
  return EXIT_FAILURE;
}
