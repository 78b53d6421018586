#include "src/launch/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <utility>

#include "src/case/errors.h"
#include "src/case/print.h"
#include "src/launch/process_state.h"
#include "src/launch/stacks.h"
#include "src/launch/stall_meter.h"

namespace mpifuzz {
namespace {

constexpr std::chrono::seconds kStartLimit{60}, kStartLimitOfRank{2};
constexpr Seconds kLeastChance{0.1};
// A hang by a shorter limit is never reported as it is.
constexpr Seconds kLeastLimitForStacks{1};
constexpr std::chrono::milliseconds kLastWordsTime{150};

// Libraries leak, and over millions of cases it adds up. Ranks that have grown by this much are replaced.
constexpr long kMaxGrowthBytes = 96 << 20;
constexpr std::chrono::seconds kWeighingInterval{1};

// False if nothing was posted within a few milliseconds.
bool WaitBriefly(sem_t& semaphore) {
  constexpr long kWaitNs = 4'000'000, kSecondNs = 1'000'000'000;
  timespec until{};
  clock_gettime(CLOCK_REALTIME, &until);
  until = {until.tv_sec + (until.tv_nsec + kWaitNs) / kSecondNs, (until.tv_nsec + kWaitNs) % kSecondNs};
  return sem_timedwait(&semaphore, &until) == 0;
}

bool IsDead(pid_t pid) {
  const std::optional<ProcessState> process = StateOfProcess(pid);
  return !process || process->state == 'Z';
}

// A failed assertion names its own place. The launcher may still be passing it on.
uint64_t SiteOfAssertion(Job& job) {
  job.WaitFor(kLastWordsTime);
  const std::string words = job.Output();
  const size_t start = words.find("Assertion");
  return start == std::string::npos
             ? 0
             : std::hash<std::string>()(words.substr(start, words.find('\n', start) - start));
}

LibraryFacts FactsFrom(std::string version, const Capabilities& capabilities) {
  for (char& c : version) c = c == '\n' || (c >= ' ' && c <= '~') ? c : ' ';
  // "MPICH Version: 4.0.2" and "Open MPI v4.1.4, package: ..."
  std::string name = version.substr(0, std::min<size_t>(version.find_first_of(",\n"), 80));
  name = std::regex_replace(name, std::regex(R"( +(Version *: *|v(?=\d)))"), " ");
  return {name.empty() ? "unnamed MPI library" : name, std::move(version), capabilities};
}

}  // namespace

const LibraryFacts& Session::Facts() {
  while (!facts_) Start();
  return *facts_;
}

bool Session::Launch() {
  ++launches_;
  control_ = std::make_unique<SharedControl>(ranks_);
  used_ = false;
  Strings program = {target_.library().rank_program(), control_->Path()};
  if (threads_) program.emplace_back("threads");
  job_ = target_.Launch(ranks_, program);
  const Clock::time_point start = Clock::now();
  for (int ready = 0; ready < ranks_;) {
    if (WaitBriefly((*control_)->done)) {
      if ((*control_)->world_size != ranks_) {
        throw SetupError(
            fmt::format("{} started ranks that see a world of {} instead of {}: it is probably the launcher "
                        "of another MPI library than {}",
                        target_.library().launcher().string(), (*control_)->world_size.load(), ranks_,
                        target_.library().wrapper().string()));
      }
      ++ready;
    } else if (job_->Status() || Clock::now() - start > kStartLimit + ranks_ * kStartLimitOfRank) {
      return false;
    } else {
      deadline_.ThrowIfPassed();
    }
  }
  return true;
}

long Session::ResidentBytes() const {
  long most = 0;
  for (const RankState& state : States())
    most = std::max(most, StateOfProcess(state.pid).value_or(ProcessState{}).resident_bytes);
  return most;
}

void Session::Start() {
  if (running() && Clock::now() > next_weighing_) {
    next_weighing_ = Clock::now() + kWeighingInterval;
    if (ResidentBytes() > starting_bytes_ + kMaxGrowthBytes) Stop();
  }
  // A library that has started before deserves another try.
  for (int tries_left = facts_ ? 3 : 1; !running();) {
    bool started = false;
    try {
      started = Launch();
    } catch (...) {
      Stop();
      throw;
    }
    if (started) {
      starting_bytes_ = ResidentBytes();
      break;
    }
    const bool ended = job_->Status().has_value();
    const std::string output = job_->Output() + (*control_)->harness_error.data();
    Stop();
    if (--tries_left > 0) continue;
    throw SetupError(
        fmt::format("{} could not start {} rank{}: {}. Is it the launcher that belongs to {}?{}{}",
                    target_.library().launcher().string(), ranks_, ranks_ == 1 ? "" : "s",
                    ended ? "the launch ended early" : "no answer for over a minute",
                    target_.library().wrapper().string(), output.empty() ? "" : " It printed:\n", output));
  }
  if (!facts_) facts_ = FactsFrom((*control_)->version.data(), (*control_)->capabilities);
}

void Session::Confine(const cpu_set_t& cores) {
  if (!running()) return;
  for (const RankState& state : States()) mpifuzz::Confine(state.pid, cores);
}

void Session::Stop() {
  job_.reset();
  if (control_) earlier_counters_ = counters();
  control_.reset();
}

Counters Session::counters() const {
  Counters total = earlier_counters_;
  if (control_) {
    for (const RankState& state : States()) total += state.counters;
  }
  return total;
}

Session::Ending Session::Await(Seconds hang_limit) {
  StallMeter meter;
  uint64_t last_progress = 0;
  const Seconds chance = std::min(hang_limit, std::max(hang_limit * 2 / ranks_, kLeastChance));
  for (int finished = 0; finished < ranks_;) {
    if (WaitBriefly((*control_)->done)) {
      ++finished;
      continue;
    }
    if (deadline_.Passed()) {
      Stop();
      throw TimeUp();
    }
    uint64_t progress = 0;
    int32_t patience = 1;
    std::vector<pid_t> busy;
    for (const RankState& state : States()) {
      progress += state.progress;
      patience = std::max(patience, state.patience.load());
      if (state.busy) busy.push_back(state.pid);
    }
    if (std::exchange(last_progress, progress) != progress) {
      meter.Reset();
    } else if (job_->Status() || std::ranges::any_of(busy, IsDead)) {
      return Ending::kDied;
    } else if (meter.Sample(busy) > chance * patience) {
      return Ending::kHung;
    }
  }
  return Ending::kDone;
}

// Blames the rank that got a signal; or else, of those in a call, one that died or the one furthest behind.
Failure Session::FailureOfEnding(Ending ending) const {
  const std::span<RankState> states = States();
  const auto culprit = std::ranges::min_element(states, {}, [&](const RankState& state) {
    return std::tuple(state.signal == 0, !state.busy, state.arrived.load(), !state.in_call,
                      ending == Ending::kDied && !IsDead(state.pid), state.case_index.load(),
                      state.place.load().step);
  });
  const Place place = culprit->signal != 0 ? culprit->fault_place : culprit->place;
  return {.kind = ending == Ending::kHung ? Failure::kHang : Failure::kCrash,
          .fatal = true,
          .in_call = culprit->in_call,
          .rank = static_cast<int32_t>(culprit - states.begin()),
          .op = place.op,
          .step = place.step,
          .signal = culprit->signal,
          .site = culprit->fault_site,
          .case_index = culprit->case_index};
}

std::vector<Failure> Session::Execute(Seconds hang_limit) {
  job_->ClearOutput();
  for (RankState& state : States()) {
    state.failure_count = 0;
    state.busy = true;
    state.place = Place{};
    state.case_index =
        (*control_)->command.kind == Command::kBatch ? (*control_)->command.batch.first_case : 0;
    sem_post(&state.go);
  }
  used_ = true;
  const Ending ending = Await(hang_limit);
  if (ending == Ending::kHung) stacks_ = hang_limit >= kLeastLimitForStacks ? CollectStacks(States()) : "";
  std::vector<Failure> failures;
  for (const RankState& state : States())
    failures.insert(failures.end(), state.failures.begin(), state.failures.begin() + state.failure_count);
  if (ending != Ending::kDone) {
    if (std::ranges::none_of(failures, &Failure::fatal)) {
      Failure& failure = failures.emplace_back(FailureOfEnding(ending));
      if (failure.kind == Failure::kCrash && failure.site == 0) failure.site = SiteOfAssertion(*job_);
    }
    last_words_ = job_->Output();
    const std::string harness_error = (*control_)->harness_error.data();
    // Once the library has run, it may have overwritten the executor's memory: that is a crash like any
    // other.
    const bool library_ran = counters().calls != earlier_counters_.calls;
    Stop();
    if (!harness_error.empty() && !library_ran)
      throw SetupError("mpifuzz itself failed in a rank: " + harness_error);
    last_words_ += harness_error;
  }
  std::ranges::sort(failures, {},
                    [](const Failure& f) { return std::tuple(f.case_index, f.fatal, f.step, f.rank, f.op); });
  return failures;
}

BatchResult Session::Run(const Batch& batch, Seconds hang_limit, bool repeatable) {
  Start();
  (*control_)->command.kind = Command::kBatch;
  (*control_)->command.batch = batch;
  const Counters before = counters();
  BatchResult result{.end_case = batch.end_case};
  for (const Failure& failure : Execute(hang_limit)) {
    if (failure.case_index >= result.end_case) break;
    if (result.failures.empty() || result.failures.back().case_index != failure.case_index)
      result.failures.push_back(failure);
    if (!failure.fatal) continue;
    // What failed first is the cause, and the restart is its cost.
    result.failures.back().fatal = true;
    result.end_case = failure.case_index + 1;
    if (repeatable && ranks_ > 1) earlier_counters_ = before;
  }
  return result;
}

std::optional<Failure> Session::Run(const Case& c, Seconds hang_limit, bool survive_faults) {
  const std::string text = PrintCase(c);
  if (text.size() > kMaxCaseBytes) throw InputError("a case is limited to 64 MiB of text");
  Start();
  Command& command = (*control_)->command;
  command.kind = Command::kText;
  command.survive_faults = survive_faults;
  command.text_bytes = text.size();
  std::ranges::copy(text, (*control_)->text.begin());
  const std::vector<Failure> failures = Execute(hang_limit);
  if (failures.empty()) return std::nullopt;
  Failure first = failures.front();
  first.fatal = failures.back().fatal;
  return first;
}

}  // namespace mpifuzz
