#include "src/campaign/comparison.h"

namespace mpifuzz {

Comparison::Comparison(const std::vector<TargetOptions>& libraries, const Deadline& deadline) {
  for (const TargetOptions& options : libraries)
    others_.emplace_back(options, deadline).runner.World(1).Start();
}

Results Comparison::Of(const Case& c) {
  const std::scoped_lock lock(mutex_);
  Results results;
  try {
    for (Other& other : others_)
      results[other.target.name()] = Replay(c, other.transports, other.runner).result;
  } catch (const TimeUp&) {
    return results;
  }
  return results;
}

}  // namespace mpifuzz
