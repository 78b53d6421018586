// Lowers valid cases to plans.
#pragma once

#include "src/plan/handles.h"

namespace mpifuzz {

class Sequence;

class Planner {
 public:
  Planner() = default;
  Planner(const Planner&) = delete;
  Planner& operator=(const Planner&) = delete;

  // The plan refers to `c`, and lasts until the next call.
  const Plan& Lower(const Case& c, int rank);

 private:
  // `sequence` is null in a case that is no program.
  void LowerStep(const Case& c, int step, Sequence* sequence);
  void LowerProgram(const Case& c);
  void LowerThreads(const Case& c, std::span<const int> order, int tag_stride);

  Plan plan_;
  Builder builder_{plan_};
  Handles handles_{builder_};
};

}  // namespace mpifuzz
