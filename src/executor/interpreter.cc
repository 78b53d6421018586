#include "src/executor/interpreter.h"

#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <system_error>

#include "src/executor/asan.h"
#include "src/executor/signals.h"
#include "src/executor/user_functions.h"

namespace mpifuzz {
namespace {

using Next = Strand::Next;

// Not std::thread, which frees its state outside the turn.
struct Thread {
  Running& running;
  Strand& strand;
  int32_t first, end;
  pthread_t id{};

  static void* Main(void* argument) {
    const Thread& self = *static_cast<Thread*>(argument);
    const YieldWhenStuck yielding(true);
    const std::scoped_lock lock(self.running.turn);
    if (self.strand.RunOps(self.first, self.end) == Next::kDie) _exit(EXIT_FAILURE);
    return nullptr;
  }
};

// Wraps around, which a difference does not mind. mallinfo2 would need a newer C library.
uint32_t HeapBytes() {
  if (__sanitizer_get_current_allocated_bytes != nullptr) return __sanitizer_get_current_allocated_bytes();
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  const struct mallinfo heap = mallinfo();
#pragma GCC diagnostic pop
  return static_cast<uint32_t>(heap.uordblks) + static_cast<uint32_t>(heap.hblkhd);
}

}  // namespace

// Gives the place after the join.
int32_t Interpreter::RunThreads(int32_t first) {
  const Plan& plan = *running_.plan;
  std::deque<Thread> threads;
  int32_t place = first;
  for (; plan.ops[place].kind == Op::kThread; place = plan.After(place)) {
    if (others_.size() == threads.size()) others_.emplace_back(running_, on_stack_);
    threads.push_back({running_, others_[threads.size()], place + 1, plan.After(place)});
    threads.back().strand.Reset();
  }
  current_call = {};
  running_.state.threaded = running_.threaded = true;
  std::unique_lock start_together(running_.turn);
  for (Thread& thread : threads) {
    if (const int error = pthread_create(&thread.id, nullptr, Thread::Main, &thread)) {
      throw std::system_error(error, std::generic_category(), "starting a thread");
    }
  }
  start_together.unlock();
  for (const Thread& thread : threads) pthread_join(thread.id, nullptr);
  for (const Thread& thread : threads) thread.strand.Release();
  running_.state.threaded = running_.threaded = false;
  return place + 1;
}

Next Interpreter::RunOnce(int32_t end) {
  const Plan& plan = *running_.plan;
  main_.Reset();
  ++running_.runs;
  if (!plan.is_program) return main_.RunOps(0, end);
  const auto threads =
      static_cast<int32_t>(std::ranges::find(plan.ops, Op::kThread, &Op::kind) - plan.ops.begin());
  const Next next = main_.RunOps(0, std::min(threads, end));
  return next == Next::kGoOn && threads < end ? main_.RunOps(RunThreads(threads), end) : next;
}

// A cache fills up and stops. Only a leak makes the heap grow in every window.
Next Interpreter::Soak() {
  const Plan& plan = *running_.plan;
  const auto last = static_cast<int32_t>(plan.ops.size() - 1);
  const int64_t runs = plan.OperandsOf(plan.ops[last])[0].value;
  int32_t least_growth = INT32_MAX;
  for (int window = 0; window < kSoakWindows; ++window) {
    const uint32_t before = HeapBytes();
    for (int64_t run = 0; run < runs; ++run) {
      if (const Next next = RunOnce(last); next != Next::kGoOn) return next;
    }
    least_growth = std::min(least_growth, static_cast<int32_t>(HeapBytes() - before));
    if (plan.ranks == 1 && least_growth < kLeakBytesPerRun * runs) break;
  }
  main_.MoveTo(last);
  if (least_growth >= kLeakBytesPerRun * runs) main_.Report({.got = least_growth / runs});
  return Next::kGoOn;
}

bool Interpreter::Run(const Plan& plan, bool soil_stack) {
  running_.plan = &plan;
  running_.soil_stack = soil_stack && !plan.Soaks();
  running_.failed = false;
  Next next = Next::kGoOn;
  for (int64_t run = 0; run < plan.runs && next == Next::kGoOn && !running_.failed; ++run) {
    running_.frame.LayOut(plan);
    ForgetUserFunctions();
    next = plan.Soaks() ? Soak() : RunOnce(static_cast<int32_t>(plan.ops.size()));
  }
  if (next == Next::kAbandon) running_.frame.FreeOwnedTypes(plan);
  current_call = {};
  // An idle rank must not sit on large buffers. One that is to die may still have requests that use them.
  if (next != Next::kDie) main_.Release();
  return next != Next::kDie;
}

}  // namespace mpifuzz
