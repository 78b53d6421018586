#include "src/campaign/tracer.h"

#include <algorithm>

#include "src/guide/case_features.h"

namespace mpifuzz {

std::span<const uint32_t> Tracer::Run(const Case& c) {
  Session& world = World(c.ranks);
  const std::optional<Failure> failure = world.Run(c, kSearchHangLimit, feedback_);
  for (const Failure& warning : world.warnings()) report_(c, warning, world);
  if (failure) {
    report_(c, *failure, world);
    return {};
  }
  if (!edge_count_) edge_count_ = coverage_.EdgeCount();
  if (*edge_count_ == 0) {
    ListCaseFeatures(c, feedback_.waited_steps, feedback_.edges);
  } else {
    std::erase_if(feedback_.edges, [&](uint32_t edge) { return edge >= *edge_count_; });
  }
  return feedback_.edges;
}

void Tracer::KeepRepeatable(const Case& c, std::vector<uint32_t>& features) {
  constexpr int kRunsAlone = 2, kRunsWithPeers = 3;
  const int runs = edge_count_ == 0U ? 1 : c.ranks == 1 ? kRunsAlone : kRunsWithPeers;
  for (int run = 0; run < runs && !features.empty(); ++run) {
    std::vector<uint32_t> again, both;
    std::ranges::copy(Run(c), std::back_inserter(again));
    std::ranges::sort(again);
    std::ranges::set_intersection(features, again, std::back_inserter(both));
    features = std::move(both);
  }
}

}  // namespace mpifuzz
