// The other libraries that each finding is tried on.
#pragma once

#include <deque>

#include "src/campaign/replay.h"

namespace mpifuzz {

// Thread-safe.
class Comparison {
 public:
  // Throws InputError and SetupError.
  explicit Comparison(const std::vector<TargetOptions>& libraries = {},
                      const Deadline& deadline = Deadline::Never());

  // Leaves out those that there is no time for.
  Results Of(const Case& c);

 private:
  struct Other {
    Other(const TargetOptions& options, const Deadline& deadline)
        : target(options), runner(target, deadline) {}

    const Target target;
    Transports transports{target};
    Runner runner;
  };

  std::mutex mutex_;
  std::deque<Other> others_;
};

}  // namespace mpifuzz
