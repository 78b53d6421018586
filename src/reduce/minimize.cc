#include "src/reduce/minimize.h"

#include <algorithm>
#include <optional>

#include "src/case/print.h"
#include "src/reduce/cost.h"
#include "src/reduce/reducers.h"

namespace mpifuzz {
namespace {

std::vector<Case> Apply(const Case& c, const Edit& edit) {
  Draft draft(c);
  edit(draft);
  return Finish(draft);
}

class Minimizer {
 public:
  Minimizer(Case c, const CasePredicate& still_fails, const std::function<bool()>& give_up, TriedCases& tried)
      : best_(std::move(c)),
        cost_(CostOf(best_)),
        still_fails_(still_fails),
        give_up_(give_up),
        tried_(tried) {}

  Case Run() && {
    // The empty edit sheds unused types.
    Exhaust([](const Case& /*c*/, const Offer& offer) { return offer([](Draft&) {}); });
    for (bool improved = true; improved && !give_up_();) {
      improved = false;
      for (const Reducer reducer : kReducers) improved |= Exhaust(reducer);
    }
    return std::move(best_);
  }

 private:
  // One pass over a reducer's edits. After a success it goes on from the same place in the new case.
  bool Exhaust(Reducer reducer) {
    bool improved = false;
    for (size_t skip = 0;; improved = true) {
      size_t position = 0;
      std::optional<Case> better;
      reducer(best_, [&](const Edit& edit) {
        if (position++ < skip) return false;
        return give_up_() || (better = Try(edit)).has_value();
      });
      if (!better) return improved;
      best_ = std::move(*better);
      skip = reducer == DropSteps || reducer == RebuildStep ? 0 : position - 1;
    }
  }

  std::optional<Case> Try(const Edit& edit) {
    for (Case& candidate : Apply(best_, edit)) {
      const Cost cost = CostOf(candidate);
      if (cost < cost_ && tried_.insert(std::hash<std::string>()(PrintCase(candidate))).second &&
          still_fails_(candidate)) {
        cost_ = cost;
        return std::move(candidate);
      }
    }
    return std::nullopt;
  }

  Case best_;
  Cost cost_;
  const CasePredicate& still_fails_;
  const std::function<bool()>& give_up_;
  TriedCases& tried_;
};

}  // namespace

Case Minimize(Case c, const CasePredicate& still_fails, const std::function<bool()>& give_up,
              TriedCases& tried) {
  return Minimizer(std::move(c), still_fails, give_up, tried).Run();
}

void ForEachNeighbor(const Case& c, const CasePredicate& visit) {
  for (const Reducer reducer : kReducers) {
    if (reducer(c, [&](const Edit& edit) { return std::ranges::any_of(Apply(c, edit), visit); })) return;
  }
}

}  // namespace mpifuzz
