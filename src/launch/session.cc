#include "src/launch/session.h"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <numeric>
#include <utility>

#include "src/case/errors.h"
#include "src/launch/local_link.h"
#include "src/launch/remote_link.h"
#include "src/launch/sanitizer_report.h"
#include "src/launch/slowness.h"
#include "src/launch/stacks.h"
#include "src/model/copy_text.h"
#include "src/wire/case_codec.h"
#include "src/wire/confine_protocol.h"

namespace mpifuzz {
namespace {

constexpr std::chrono::seconds kStartLimit{60}, kStartLimitOfRank{2};
// Settings that keep a library from starting are only passed over, so they are not worth the wait.
constexpr std::chrono::seconds kStartLimitWithSettings{8};
constexpr Seconds kSlowStart{0.25};
constexpr Seconds kLeastChance{0.1}, kChanceOfSmallCase{0.05};
// A hang by a shorter limit is never reported as it is.
constexpr Seconds kLeastLimitForStacks{1};
constexpr std::chrono::milliseconds kLastWordsTime{150};

// Libraries leak, and over millions of cases it adds up. Ranks that have grown by this much are replaced.
constexpr long kMaxGrowthBytes = 96 << 20;
constexpr std::chrono::seconds kWeighingInterval{1};
// A call that takes memory at this pace is not stuck, and the limit of memory will end it.
constexpr long kGrowthOfBusyRankBytes = 16 << 20;

// A failed assertion names its own place.
uint64_t SiteOfAssertion(const std::string& words) {
  const size_t start = words.find("Assertion");
  return start == std::string::npos
             ? 0
             : std::hash<std::string>()(words.substr(start, words.find('\n', start) - start));
}

}  // namespace

const LibraryFacts& Session::Facts() {
  while (!facts_) Start();
  return *facts_;
}

bool Session::AwaitLaunch() {
  ++launches_;
  used_ = false;
  warned_.clear();
  history_ = std::make_shared<History>(ranks_);
  counters_at_launch_ = earlier_counters_;
  // Some libraries sleep through most of their start. Ranks that keep dying then get successors ahead of
  // time.
  const size_t spares = !starts_slowly_ || launches_ < 3 || ranks_ > kUsualRanks ? 0 : ranks_ == 1 ? 2 : 1;
  const auto start_ranks = target_.launcher().placement().IsRelayed() ? StartRemoteRanks : StartLocalRanks;
  while (spares_.size() <= spares) spares_.push_back(start_ranks(target_, kind_, coverage_));
  link_ = std::move(spares_.front());
  spares_.pop_front();
  const Clock::time_point start = Clock::now();
  const Seconds limit =
      ((kind_.setup.settings.empty() ? kStartLimit : kStartLimitWithSettings) + ranks_ * kStartLimitOfRank) *
      MachineSlowness();
  for (int ready = 0; ready < ranks_;) {
    if (link_->AwaitOne()) {
      if (link_->control().world_size != ranks_) {
        throw SetupError(
            fmt::format("{} started ranks that see a world of {} instead of {}: it is probably the launcher "
                        "of another MPI library than {}",
                        target_.launcher().path().string(), link_->control().world_size.load(), ranks_,
                        target_.library().wrapper().string()));
      }
      ++ready;
    } else if (link_->job().Status() || Clock::now() - start > limit) {
      return false;
    } else {
      deadline_.ThrowIfPassed();
    }
  }
  if (launches_ == 1) start_time_ = Clock::now() - start;
  if (spares == 0 && !kind_.forked)
    starts_slowly_ = Clock::now() - start > kSlowStart && MachineSlowness() == 1;
  cpu_set_t cores;
  if ((spares > 0 || kind_.forked) && sched_getaffinity(0, sizeof cores, &cores) == 0) Confine(cores);
  return true;
}

void Session::Start() {
  if (running() && Clock::now() > next_weighing_) {
    next_weighing_ = Clock::now() + kWeighingInterval;
    weighed_bytes_ = link_->ResidentBytes();
    if (weighed_bytes_ > starting_bytes_ + kMaxGrowthBytes) Stop();
  }
  for (int tries = 1; !running(); ++tries) {
    bool started = false;
    try {
      started = AwaitLaunch();
    } catch (...) {
      Stop();
      throw;
    }
    if (started) {
      starting_bytes_ = weighed_bytes_ = link_->ResidentBytes();
      break;
    }
    const bool ended = link_->job().Status().has_value();
    const std::string output = link_->job().Output() + link_->control().harness_error.data();
    const bool deserves_another = facts_ || link_->job().WasKilled();
    Stop();
    Job::RequireRoomInFastFolder();
    if (deserves_another && tries < 3) continue;
    // A library may refuse a setup, and a busy machine or a network may have no room for many ranks.
    const bool dispensable = !kind_.setup.empty() || ranks_ > kUsualRanks;
    throw Refused(
        fmt::format("{} could not start {} rank{}: {}. Is it the launcher that belongs to {}?{}{}",
                    target_.launcher().path().string(), ranks_, ranks_ == 1 ? "" : "s",
                    ended ? "the launch ended early" : "no answer came", target_.library().wrapper().string(),
                    output.empty() ? "" : " It printed:\n", output),
        dispensable);
  }
  if (!facts_) facts_ = FactsFrom(link_->control().version.data(), link_->control().capabilities);
}

void Session::Confine(const cpu_set_t& cores) {
  if (running()) link_->Confine(cores);
}

void Session::Stop() {
  if (!running()) return;
  link_->End();
  earlier_counters_ = counters();
  if (link_->Renew()) spares_.push_front(std::move(link_));
  link_.reset();
}

void Session::Close() {
  Stop();
  spares_.clear();
}

Counters Session::counters() const {
  Counters total = earlier_counters_;
  if (running()) {
    for (const RankState& state : States()) total += state.counters;
  }
  return total;
}

Session::Ending Session::Await(Seconds hang_limit, Seconds time_limit) {
  const Clock::time_point start = Clock::now();
  link_->ResetStall();
  uint64_t last_progress = 0;
  const Seconds chance = std::min(hang_limit, std::max(hang_limit * 2 / ranks_, kLeastChance)) *
                         MachineSlowness() *
                         (hang_limit >= kLeastLimitForStacks ? target_.Patience(kind_.setup) : 1);
  const bool is_hasty = hang_limit < kLeastLimitForStacks && kind_.setup.empty() && ranks_ <= kUsualRanks &&
                        !kind_.threads && !target_.library().sanitizers().Any();
  const Seconds short_chance = kChanceOfSmallCase * MachineSlowness();
  // The first calls make connections and fill pools, which can take as long as the start.
  const Seconds grace = used_ || kind_.setup.route.empty() ? Seconds::zero() : start_time_;
  const auto died = [&](const RankState& state) { return state.busy && IsDead(state); };
  for (int finished = 0; finished < ranks_;) {
    if (link_->AwaitOne()) {
      ++finished;
      continue;
    }
    if (deadline_.Passed()) {
      Stop();
      throw TimeUp();
    }
    uint64_t progress = 0;
    int32_t patience = 1;
    bool all_small = true;
    for (const RankState& state : States()) {
      progress += state.progress;
      patience = std::max(patience, state.patience.load());
      all_small &= state.is_small;
    }
    if (target_.library().sanitizers().Any() && (patience > 1 || hang_limit >= kLeastLimitForStacks))
      patience *= kSlownessOfSanitizers;
    if (std::exchange(last_progress, progress) != progress) {
      if (Clock::now() - start > time_limit) return Ending::kOutOfTime;
      link_->ResetStall();
    } else if (link_->job().Status() || std::ranges::any_of(States(), died)) {
      return Ending::kDied;
    } else if (link_->Stall() >
               (is_hasty && all_small ? std::min(chance, short_chance) : chance) * patience + grace) {
      const long before = std::exchange(weighed_bytes_, link_->ResidentBytes());
      if (weighed_bytes_ < before + kGrowthOfBusyRankBytes) return Ending::kHung;
      link_->ResetStall();
    }
  }
  return Ending::kDone;
}

// Blames the rank that got a signal; or else, of those in a call, one that died or the one furthest behind.
Failure Session::FailureOfEnding(Ending ending) const {
  const std::span<RankState> states = States();
  const auto culprit = std::ranges::min_element(states, {}, [&](const RankState& state) {
    return std::tuple(state.signal == 0, !state.busy, state.arrived.load(), !state.in_call,
                      ending == Ending::kDied && !IsDead(state), state.case_index.load(),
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

bool Session::ReadReport(size_t from, Failure& failure) {
  const bool stopped = failure.kind == Failure::kCrash;
  const std::vector<SanitizerReport> reports = SanitizerReportsIn(
      link_->job().Output(from, stopped ? 16 * Job::kSome : Job::kSome), stopped ? SIZE_MAX : 1);
  auto report = std::ranges::find(reports, false, &SanitizerReport::undefined);
  // UBSan ends the process only in a library that was built to, and then raises no signal.
  if (report == reports.end() && !reports.empty() && failure.signal == 0) --report;
  if (report == reports.end()) return false;
  failure.site = report->site;
  failure.asked_for = report->asked_for;
  failure.family = report->family;
  CopyText(
      report->function.empty() ? report->fault : fmt::format("{} in {}", report->fault, report->function),
      failure.error_text);
  reports_[report->site] = report->text;
  return true;
}

void Session::CollectWarnings() {
  warnings_.clear();
  for (int rank = 0; rank < ranks_; ++rank) {
    RankState& state = States()[rank];
    for (Failure warning :
         std::span(state.warnings)
             .first(std::min<size_t>(state.warning_count.exchange(0), state.warnings.size()))) {
      warning.rank = rank;
      if (!ReadReport(warning.offset, warning)) continue;
      warned_.insert(warning.site);
      warnings_.push_back(warning);
    }
  }
}

void Session::ExplainCrash(Failure& failure) {
  const bool aborted = failure.signal == 0 || failure.signal == SIGABRT;
  if (failure.site == 0) failure.site = SiteOfAssertion(link_->job().Output());
  if (aborted && target_.library().sanitizers().Any() && failure.site == 0 && ReadReport(0, failure)) {
    failure.kind = Failure::kSanitizerStop;
    failure.signal = 0;
  }
  // A warning in the call that then crashed is about the same fault.
  std::erase_if(warnings_, [&](const Failure& warning) {
    return warning.case_index == failure.case_index && warning.step == failure.step;
  });
  // The launcher may have something to add.
  Job& job = link_->job();
  if (failure.site == 0 && !kind_.forked) job.WaitFor(kLastWordsTime);
  const bool is_silent = failure.signal == 0 && failure.site == 0;
  failure.killed = failure.signal == kOutOfMemorySignal ||
                   (is_silent && (job.WasKilled() || (!job.Status() && job.Output().empty())));
  if (failure.signal == SIGBUS) Job::RequireRoomInFastFolder();
}

std::string Session::StacksOf(const Failure& failure) const {
  return Failure::IsReport(failure.kind)   ? reports_.at(failure.site)
         : failure.kind >= Failure::kCrash ? stacks_
                                           : "";
}

Past Session::PastOf(const Failure& failure, Function failed_call) const {
  const auto calls = [=](const Counters& counters) {
    const auto& by_form = counters.calls[static_cast<int>(failed_call)];
    return std::reduce(by_form.begin(), by_form.end());
  };
  return {history_, number_of_index_zero_ + failure.case_index,
          calls(counters()) - calls(counters_at_launch_)};
}

Session::Execution Session::Execute(Seconds hang_limit, Seconds time_limit) {
  link_->job().ClearOutput();
  link_->Post();
  const Clock::time_point start = Clock::now();
  const Ending ending = Await(hang_limit, time_limit);
  run_time_ = Clock::now() - start;
  used_ = true;
  const bool with_stacks = ending == Ending::kHung && hang_limit >= kLeastLimitForStacks;
  if (ending != Ending::kDone) link_->Settle(with_stacks);
  stacks_ = with_stacks ? DescribeStacks(States()) : ending == Ending::kHung ? "" : StackOfFault(States());
  CollectWarnings();
  std::vector<Failure> failures;
  for (const RankState& state : States())
    failures.insert(failures.end(), state.failures.begin(), state.failures.begin() + state.failure_count);
  std::optional<int64_t> case_at_time_limit;
  if (ending == Ending::kOutOfTime) {
    for (const RankState& state : States())
      case_at_time_limit = std::max(case_at_time_limit.value_or(0), state.case_index.load());
    Stop();
  } else if (ending != Ending::kDone) {
    if (std::ranges::none_of(failures, &Failure::fatal)) {
      Failure& failure = failures.emplace_back(FailureOfEnding(ending));
      if (failure.kind == Failure::kCrash) ExplainCrash(failure);
    }
    last_words_ = link_->job().Output();
    const std::string harness_error = link_->control().harness_error.data();
    // Once the library has run, it may have overwritten the executor's memory: that is a crash like any
    // other.
    const bool library_ran = counters().calls != earlier_counters_.calls;
    Stop();
    if (harness_error.starts_with(kFileProblem)) throw SetupError(harness_error);
    if (!harness_error.empty() && !library_ran)
      throw SetupError("mpifuzz itself failed in a rank: " + harness_error);
    last_words_ += harness_error;
  }
  std::ranges::sort(failures, {},
                    [](const Failure& f) { return std::tuple(f.case_index, f.fatal, f.step, f.rank, f.op); });
  return {std::move(failures), case_at_time_limit};
}

BatchResult Session::Run(const Batch& batch, Seconds hang_limit, bool repeatable, Seconds time_limit) {
  Start();
  link_->control().command.kind = Command::kBatch;
  link_->control().command.batch = batch;
  number_of_index_zero_ = history_->end() - batch.first_case;
  history_->Add(batch);
  const Counters before = counters();
  const auto [failures, case_at_time_limit] = Execute(hang_limit, time_limit);
  BatchResult result{.end_case = batch.end_case};
  if (case_at_time_limit)
    result.end_case = std::clamp(*case_at_time_limit + 1, batch.first_case + 1, batch.end_case);
  for (const Failure& failure : failures) {
    if (failure.case_index >= result.end_case) break;
    if (result.failures.empty() || result.failures.back().case_index != failure.case_index)
      result.failures.push_back(failure);
    if (!failure.fatal) continue;
    // What failed first is the cause, and the restart is its cost.
    result.failures.back().fatal = true;
    // But a bug that shows all the time must not hide one in a later step.
    if (failure.kind != Failure::kHang && failure.op >= 0 && failure.step != result.failures.back().step)
      result.failures.push_back(failure);
    result.end_case = failure.case_index + 1;
    if (repeatable && ranks_ > 1) earlier_counters_ = before;
  }
  return result;
}

std::optional<Failure> Session::Run(const Case& c, Seconds hang_limit) {
  return RunSingle(c, hang_limit, false);
}

std::optional<Failure> Session::Run(const Case& c, Seconds hang_limit, Feedback& feedback) {
  if (std::optional<Failure> failure = RunSingle(c, hang_limit, true)) return failure;
  feedback.edges.clear();
  feedback.waited_steps = States()[0].waited_steps;
  for (const RankState& state : States())
    feedback.edges.insert(feedback.edges.end(), state.edges.begin(),
                          state.edges.begin() + std::min(state.edge_count, state.edges.size()));
  return std::nullopt;
}

std::optional<Failure> Session::RunSingle(const Case& c, Seconds hang_limit, bool feedback) {
  Encode(c, encoded_case_);
  if (encoded_case_.size() > kMaxCaseBytes) throw InputError("a case is limited to 64 MiB");
  Start();
  Command& command = link_->control().command;
  number_of_index_zero_ = history_->end();
  history_->Add(encoded_case_);
  command.kind = Command::kSingle;
  command.feedback = feedback;
  command.case_bytes = encoded_case_.size();
  std::ranges::copy(encoded_case_, link_->control().encoded_case.begin());
  const std::vector<Failure> failures = Execute(hang_limit).failures;
  if (failures.empty()) return std::nullopt;
  Failure first = failures.front();
  first.fatal = failures.back().fatal;
  return first;
}

}  // namespace mpifuzz
