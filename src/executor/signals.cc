#include "src/executor/signals.h"

#include <dlfcn.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <ctime>
#include <optional>
#include <utility>

#include "src/executor/stack_walk.h"
#include "src/wire/confine_protocol.h"

namespace mpifuzz {
namespace {

constexpr long kCalmPeriodNs = 1'000'000, kCrowdedPeriodNs = 40'000;

RankState* rank_state;
volatile bool lists_stack;
pid_t main_thread;
long time_scale = 1;  // Under an emulator, ticks of the usual period would leave no time for anything else.
thread_local timer_t yield_timer;
thread_local volatile long period_ns;
thread_local long last_period_ns = kCalmPeriodNs;  // A single case may be over before a calm tick comes.

// glibc 2.28 has no gettid.
pid_t ThisThread() { return static_cast<pid_t>(syscall(SYS_gettid)); }

Place PlaceOfThisThread() {
  const bool own_place = ThisThread() != main_thread && current_call.op != nullptr;
  return own_place ? Place{current_call.place, current_call.op->step} : rank_state->place.load();
}

// False if an earlier one is noted.
bool NoteFault(int signal) {
  int32_t none = 0;
  if (!rank_state->signal.compare_exchange_strong(none, signal)) return false;
  rank_state->fault_place = PlaceOfThisThread();
  return true;
}

void OnFault(int signal) {
  // Walking a smashed stack can fault too. The first signal is then reported, without a site.
  if (NoteFault(signal)) {
    // That one comes at any instruction.
    rank_state->fault_site = signal == kOutOfMemorySignal ? signal : FaultSite();
    if (lists_stack) rank_state->stacks_bytes = DescribeStack(rank_state->stacks);
  }
  std::signal(signal, SIG_DFL);
  raise(signal);
}

int TickSignal() { return SIGRTMIN + 5; }

void SetPeriod(long ns) {
  period_ns = ns;
  const itimerspec period{{0, ns * time_scale}, {0, ns * time_scale}};
  timer_settime(yield_timer, 0, &period, nullptr);
}

int64_t NowNs() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// A yield that lets nobody run only delays the next poll, so they then become rare.
void YieldFromPoll() {
  constexpr int kPollsWhenCrowded = 3, kPollsWhenAlone = 300;
  thread_local uint64_t last_progress;
  thread_local int polls, patience = kPollsWhenCrowded;
  if (period_ns == 0 || rank_state == nullptr) return;
  const uint64_t progress = rank_state->progress.load(std::memory_order_relaxed);
  polls = std::exchange(last_progress, progress) == progress ? polls + 1 : 0;
  if (polls < patience) return;
  polls = 0;
  const int64_t before = NowNs();
  syscall(SYS_sched_yield);
  patience =
      NowNs() - before > 2'000 * time_scale ? kPollsWhenCrowded : std::min(2 * patience, kPollsWhenAlone);
}

// Each tick costs time too, so they come fast only while yielding lets someone else run.
void OnTick(int /*signal*/) {
  thread_local uint64_t last_progress;
  thread_local int quiet_ticks;
  const int saved_errno = errno;
  const uint64_t progress = rank_state->progress;
  bool others_ran = false;
  if (progress == last_progress && rank_state->in_call) {
    const int64_t before = NowNs();
    syscall(SYS_sched_yield);
    others_ran = NowNs() - before > 10'000 * time_scale;
  }
  last_progress = progress;
  quiet_ticks = others_ran ? 0 : quiet_ticks + 1;
  // Restarting the timer keeps a tick that fell due meanwhile from yielding again at once.
  if (period_ns != 0 && others_ran) SetPeriod(kCrowdedPeriodNs);
  if (period_ns == kCrowdedPeriodNs && quiet_ticks > 50) SetPeriod(kCalmPeriodNs);
  errno = saved_errno;
}

// The driver asks one thread at a time. Those that the library started for itself say nothing.
void OnStackRequest(int /*signal*/) {
  const int saved_errno = errno;
  std::span<char> room = std::span(rank_state->stacks).subspan(rank_state->stacks_bytes);
  if (const Op* const op = current_call.op; op != nullptr && room.size() > 256) {
    const std::string_view name = StemOf(op->call.function);
    room = room.subspan(std::snprintf(room.data(), room.size(), "in %.*s%s of step %d\n",
                                      static_cast<int>(name.size()), name.data(),
                                      op->call.form == Form::kC ? "_c" : "", op->step + 1));
    rank_state->stacks_bytes = rank_state->stacks.size() - room.size() + DescribeStack(room);
    rank_state->place = {current_call.place, op->step};
  }
  ++rank_state->stacks_given;
  errno = saved_errno;
}

void Handle(int signal, void (*handler)(int), int flags) {
  struct sigaction action = {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void YieldWhileStarting(bool on) {
  constexpr long kPeriodNs = 300'000;
  static std::optional<YieldWhenStuck> yielding;
  if (!on) return yielding.reset();
  Handle(TickSignal(), [](int /*signal*/) { syscall(SYS_sched_yield); }, SA_RESTART);
  yielding.emplace(true);
  SetPeriod(kPeriodNs);
}

void InstallSignalHandlers(RankState& state, int slowness) {
  rank_state = &state;
  time_scale = slowness;
  main_thread = ThisThread();
  static std::array<char, 1 << 17> fault_stack;
  const stack_t stack{.ss_sp = fault_stack.data(), .ss_size = fault_stack.size()};
  sigaltstack(&stack, nullptr);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, kOutOfMemorySignal})
    Handle(signal, OnFault, SA_ONSTACK | SA_NODEFER);

  Handle(TickSignal(), OnTick, SA_RESTART);
  Handle(SIGRTMIN + kStackSignalAfterRtMin, OnStackRequest, SA_RESTART);
}

void NoteStop() {
  if (rank_state != nullptr) NoteFault(SIGABRT);
}

void NoteWarning() {
  if (rank_state == nullptr || current_call.op == nullptr) return;
  const uint32_t number = rank_state->warning_count++;
  if (number >= rank_state->warnings.size()) return;
  const Place place = PlaceOfThisThread();
  rank_state->warnings[number] = {.kind = Failure::kSanitizerWarning,
                                  .op = place.op,
                                  .step = place.step,
                                  .case_index = rank_state->case_index,
                                  .offset = lseek(STDERR_FILENO, 0, SEEK_END)};
}

void ListStackOfFault(bool on) { lists_stack = on; }

YieldWhenStuck::YieldWhenStuck(bool on) : on_(on) {
  if (!on_) return;
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = TickSignal();
  event._sigev_un._tid = ThisThread();
  timer_create(CLOCK_MONOTONIC, &event, &yield_timer);
  SetPeriod(last_period_ns);
}

YieldWhenStuck::~YieldWhenStuck() {
  if (!on_) return;
  last_period_ns = period_ns == kCrowdedPeriodNs ? kCrowdedPeriodNs : kCalmPeriodNs;
  SetPeriod(0);
  timer_delete(yield_timer);
}

}  // namespace mpifuzz

// Stands in for libc's. A library that is told to yield does so at every idle poll, and the system call then
// takes longer than the message that it waits for. So each MPI call first spins briefly.
extern "C" [[gnu::visibility("default")]] int
sched_yield() noexcept {  // NOLINT(readability-identifier-naming)
  constexpr int64_t kSpinNs = 2'000;
  thread_local uint64_t waiting_in;
  thread_local int64_t spin_until_ns;
  if (mpifuzz::rank_state != nullptr) {
    const int64_t now_ns = mpifuzz::NowNs();
    if (const uint64_t call = mpifuzz::rank_state->progress; std::exchange(waiting_in, call) != call)
      spin_until_ns = now_ns + kSpinNs;
    if (now_ns < spin_until_ns) return 0;
  }
  return static_cast<int>(syscall(SYS_sched_yield));
}

// Stands in for that of UCX, which a library that never yields calls at every poll. Where ranks share a core,
// this hands it over much sooner than the timer can.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] unsigned ucp_worker_progress(void* worker) {
  // By name, since a plug-in may have loaded it out of sight.
  static const auto kOriginal = reinterpret_cast<unsigned (*)(void*)>(
      dlsym(dlopen("libucp.so.0", RTLD_LAZY | RTLD_NOLOAD), "ucp_worker_progress"));
  const unsigned events = kOriginal(worker);
  if (events == 0) mpifuzz::YieldFromPoll();
  return events;
}

// Stands in for libc's poll, which is what libfabric calls.
[[gnu::visibility("default")]] int StandInForPoll(void* files, unsigned long count,
                                                  int timeout_ms) asm("poll");
int StandInForPoll(void* files, unsigned long count, int timeout_ms) {
  static const auto kOriginal = reinterpret_cast<decltype(StandInForPoll)*>(dlsym(RTLD_NEXT, "poll"));
  const int events = kOriginal(files, count, timeout_ms);
  if (events == 0 && timeout_ms == 0) mpifuzz::YieldFromPoll();
  return events;
}
