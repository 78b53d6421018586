// The bugs of corpus/findings/. They label and fold findings, and take no part in the search.
#pragma once

#include "src/campaign/pattern.h"
#include "src/campaign/replay.h"

namespace mpifuzz {

std::filesystem::path ShippedBugsFolder();

// Thread-safe.
class KnownBugs {
 public:
  KnownBugs(const Target& target, Transports& transports) : target_(target), transports_(transports) {}

  struct Bug {
    Finding record;
    std::vector<Pattern> patterns;
    std::optional<bool> is_here;
  };

  // One that this library has, and that a minimized failure is taken for; or null. Throws TimeUp.
  const Bug* Matching(const Pattern& found, const Traits& minimal, Runner& runner);

 private:
  void Load();

  const Target& target_;
  Transports& transports_;
  std::mutex mutex_;
  std::vector<Bug> bugs_;
};

void Label(Finding& finding, const KnownBugs::Bug* bug);

// Those of its patterns that can show on a library.
std::vector<Pattern> PatternsOf(const Finding& finding, const Tuning& tuning);

}  // namespace mpifuzz
