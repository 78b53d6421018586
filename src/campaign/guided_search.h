// The part of a search that fuzzing engines steer. Each kind of case and number of ranks has an engine of its
// own, so that the schedule can share out the time, and cheap cases do not crowd out the others.
#pragma once

#include <map>

#include "src/campaign/corpus_pool.h"
#include "src/campaign/tracer.h"
#include "src/guide/novelty.h"
#include "src/launch/engine.h"
#include "src/mutate/mutator.h"
#include "src/store/stats.h"

namespace mpifuzz {

struct GuidanceOptions {
  EngineKind engine{};
  double share = 0;  // Of the time of the lanes that can be guided.
  std::shared_ptr<CorpusPool> pool = std::make_shared<CorpusPool>();
};

class GuidedSearch {
 public:
  // The arguments must outlive it. `report` gives whether the failure is one that nothing known explains.
  using Report = std::function<bool(const Case&, const Failure&, const Session&)>;
  GuidedSearch(const GuidanceOptions& options, Runner& runner, const Coverage& coverage, const Setup& setup,
               const Report& report);

  // Serves an engine for up to `cases` runs. Gives how many there were.
  int64_t TakeTurn(const GeneratorOptions& generation, int ranks, std::span<const Traits> avoided,
                   int64_t cases);

  const GuidanceStats& stats() const { return stats_; }
  void Stop() { lanes_.clear(); }

 private:
  struct GuidedLane {
    Mutator mutator;
    int number;
    Strings corpus{};
    std::unique_ptr<Engine> engine{};
    int starts = 0;
    size_t place_in_pool = 0;
  };

  GuidedLane& LaneFor(const GeneratorOptions& generation, int ranks);
  Exchange& NextRequest(GuidedLane& lane, uint64_t seed);
  // These give the number of cases run, and leave the features of the engine's input in features_.
  int64_t Breed(GuidedLane& lane, Exchange& exchange, std::span<const Traits> avoided, int64_t most);
  int64_t Import(GuidedLane& lane, Exchange& exchange, std::span<const Traits> avoided);
  int64_t RunInput(GuidedLane& lane, std::string_view text, std::span<const Traits> avoided);
  int64_t CountNewFeatures(const Case& c, const GuidedLane& lane);
  void Keep(const Case& c, std::string_view text);
  // The next case of the pool that fits the lane, or "".
  std::string NextOfPool(GuidedLane& lane);

  const GuidanceOptions& options_;
  Runner& runner_;
  Tracer tracer_;
  Novelty novelty_;
  TraitFinder traits_;
  std::map<std::pair<Theme, int>, GuidedLane> lanes_;
  std::vector<uint32_t> features_, fresh_, numbers_;
  Case pooled_;
  GuidanceStats stats_;
  int64_t new_failures_ = 0;
};

}  // namespace mpifuzz
