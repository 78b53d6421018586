#include "src/campaign/recall.h"

#include <numeric>

#include "src/case/workload.h"
#include "src/plan/planner.h"
#include "src/reduce/draft.h"
#include "src/reduce/drop_chunks.h"
#include "src/reduce/join_cases.h"

namespace mpifuzz {
namespace {

constexpr Effort kEffortOfLoop = 3'000'000;
constexpr int64_t kLeastRuns = 2'000;
constexpr size_t kMostJoined = 8;

class Recollection {
 public:
  Recollection(const FailedCase& seen, const Past& past, Runner& runner, const Deadline& hurry, Effort effort)
      : seen_(seen), past_(past), runner_(runner), hurry_(hurry), effort_(effort) {}

  std::optional<FailedCase> Find() {
    Draft step(seen_.c);
    step.steps = {seen_.c.steps[seen_.diagnosis.step]};
    for (const Case& alone : Finish(step, 1)) {
      if (std::optional<FailedCase> failed = InLoop(alone, 2 * past_.calls)) return failed;
    }
    if (std::optional<FailedCase> failed = InLoop(seen_.c, 2 * past_.cases)) return failed;
    effort_limit_ = runner_.effort() + effort_;
    Numbers earlier = ShortestSufficientEnd();
    if (earlier.empty()) return std::nullopt;
    // A counter needs all of them, and any few will do as well if they are run again and again.
    if (earlier.size() > kMostJoined) {
      if (std::optional<FailedCase> failed = InLoop(Joined(earlier), 2 * std::ssize(earlier))) return failed;
    }
    effort_limit_ = runner_.effort() + effort_;
    DropChunks(earlier, [&](const Numbers& fewer) { return FailsAfter(fewer); }, [&] { return OutOfTime(); });
    const Case joined = Joined(earlier);
    // A case frees its types only at its end, so the damage of that shows in a second run.
    for (const int64_t runs : {1, 2}) {
      if (std::optional<FailedCase> failed = Fresh(Looped(joined, runs, kEffortOfLoop))) return failed;
    }
    return InLoop(joined, 2 * std::ssize(earlier));
  }

 private:
  bool OutOfTime() const { return hurry_.Passed() || runner_.effort() > effort_limit_; }

  std::optional<FailedCase> Run(const Case& c) {
    std::optional<FailedCase> failed = runner_.Run(c, kSearchHangLimit);
    return failed && failed->diagnosis.symptom == seen_.diagnosis.symptom ? failed : std::nullopt;
  }

  void Refresh() {
    if (runner_.WorldFor(seen_.c).used()) runner_.RestartFor(seen_.c);
  }

  std::optional<FailedCase> Fresh(const Case& c) {
    if (hurry_.Passed()) return std::nullopt;
    Refresh();
    return Run(c);
  }

  std::optional<FailedCase> InLoop(const Case& c, int64_t runs) {
    Effort effort = std::min(kEffortOfLoop, effort_);
    // Making communicators, or sharing a core, can take many times the nominal effort.
    if (runner_.by_clock() && !hurry_.Passed() && !Run(c) && !Run(c))
      effort =
          std::min(effort, effort * EffortOfOneRun(c) / (1 + EffortOf(runner_.WorldFor(c).run_time()) / 2));
    const Case looped = Looped(c, std::max(runs, kLeastRuns), effort);
    return looped.runs > 1 ? Fresh(looped) : std::nullopt;
  }

  std::optional<Case> Earlier(int64_t number) const {
    std::optional<Case> c = past_.history->At(number);
    if (c) c->setup = seen_.c.setup;
    return c;
  }

  bool FailsAfter(const Numbers& earlier) {
    if (OutOfTime()) return false;
    Refresh();
    for (const int64_t number : earlier) {
      if (OutOfTime()) return false;
      if (const std::optional<Case> c = Earlier(number)) runner_.Run(*c, kSearchHangLimit);
    }
    return Run(seen_.c).has_value();
  }

  // Empty if none is.
  Numbers ShortestSufficientEnd() {
    const int64_t kept = past_.history == nullptr ? 0 : past_.cases - past_.history->oldest();
    for (int64_t length = 1; kept > 0 && !OutOfTime(); length *= 8) {
      Numbers earlier(std::min(length, kept));
      std::iota(earlier.begin(), earlier.end(), past_.cases - std::ssize(earlier));
      if (FailsAfter(earlier)) return earlier;
      if (length >= kept) break;
    }
    return {};
  }

  Case Joined(const Numbers& earlier) const {
    Case joined = seen_.c;
    for (size_t i = 1; i <= std::min(earlier.size(), kMostJoined); ++i) {
      if (const std::optional<Case> c = Earlier(earlier[earlier.size() - i]))
        joined = AfterStepsOf(*c, joined);
    }
    return joined;
  }

  const FailedCase& seen_;
  const Past& past_;
  Runner& runner_;
  const Deadline& hurry_;
  const Effort effort_;
  Effort effort_limit_ = 0;
};

}  // namespace

std::optional<FailedCase> Recall(const FailedCase& seen, const Past& past, Runner& runner,
                                 const Deadline& hurry, Effort effort) {
  return seen.c.steps.empty() ? std::nullopt : Recollection(seen, past, runner, hurry, effort).Find();
}

Case Looped(Case c, int64_t runs, Effort effort) {
  if (HasMark(c, Mark::kFinalize) || HasMark(c, Mark::kSoak)) return c;
  const int64_t most = std::min(effort / EffortOfOneRun(c), kMaxRuns);
  c.runs = 1;
  for (int64_t power = 1;; power *= 10) {
    for (const int64_t factor : {1, 2, 5}) {
      if (c.runs >= runs || factor * power > most) return c;
      c.runs = factor * power;
    }
  }
}

int64_t EquivalentRuns(const Case& c, const Case& smaller) {
  const auto calls = [](const Case& one) {
    return std::max<int64_t>(std::ranges::count(Planner().Lower(one, 0).ops, Op::kCall, &Op::kind), 1);
  };
  return c.runs * calls(c) / calls(smaller);
}

}  // namespace mpifuzz
