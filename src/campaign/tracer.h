// Runs single cases for their features: the library's edges, or those of the case if the library reports
// none.
#pragma once

#include <functional>

#include "src/campaign/runner.h"

namespace mpifuzz {

class Tracer {
 public:
  // Called for each failure and each sanitizer's warning, with the ranks that it came from.
  using Report = std::function<void(const Case&, const Failure&, const Session&)>;

  // `coverage` is the runner's. Cases run under `setup`, whatever their own.
  Tracer(Runner& runner, const Coverage& coverage, Setup setup, Report report)
      : runner_(runner), coverage_(coverage), setup_(std::move(setup)), report_(std::move(report)) {}

  // None if the case fails. Some may occur twice. They last until the next call.
  std::span<const uint32_t> Run(const Case& c);

  // Drops those of the sorted `features` that the case does not have every time: what depends on polling, on
  // timing or on being the first.
  void KeepRepeatable(const Case& c, std::vector<uint32_t>& features);

  Session& World(int ranks) { return runner_.World({ranks, false, setup_}); }

 private:
  Runner& runner_;
  const Coverage& coverage_;
  const Setup setup_;
  Report report_;
  Feedback feedback_;
  std::optional<uint32_t> edge_count_;
};

}  // namespace mpifuzz
