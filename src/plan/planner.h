// Lowers valid cases to plans.
#pragma once

#include "src/plan/handles.h"

namespace mpifuzz {

class Planner {
 public:
  Planner() = default;
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;

  // The plan refers to `c`, and lasts until the next call.
  const Plan& Lower(const Case& c, int only_rank = Op::kEveryRank);

 private:
  void AssumeDisputedExtents(const Case& c);

  Plan plan_;
  Builder builder_{plan_};
  Handles handles_{builder_};
};

}  // namespace mpifuzz
