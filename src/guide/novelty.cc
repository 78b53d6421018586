#include "src/guide/novelty.h"

#include <algorithm>

namespace mpifuzz {
namespace {

// A later case may always reach what an earlier one reached by accident, so there are a few more chances.
constexpr uint16_t kLastChance = 1024;
bool GetsChance(uint16_t sighting) {
  return sighting <= 3 || sighting == 16 || sighting == 128 || sighting == kLastChance;
}

}  // namespace

std::vector<uint32_t> Novelty::Candidates(std::span<const uint32_t> features) {
  std::vector<uint32_t> unknown;
  for (const uint32_t feature : features) {
    if (feature >= states_.size()) states_.resize(feature + 1);
    if (states_[feature].number == 0 && states_[feature].sightings < kLastChance) unknown.push_back(feature);
  }
  std::ranges::sort(unknown);
  unknown.erase(std::ranges::unique(unknown).begin(), unknown.end());
  std::erase_if(unknown, [&](uint32_t feature) { return !GetsChance(++states_[feature].sightings); });
  return unknown;
}

void Novelty::Accept(std::span<const uint32_t> features, int owner) {
  counts_.resize(std::max<size_t>(counts_.size(), owner + 1));
  for (const uint32_t feature : features) states_[feature] = {++counts_[owner], static_cast<uint16_t>(owner)};
}

void Novelty::Tell(std::span<const uint32_t> features, int owner, bool of_mutant,
                   std::vector<uint32_t>& numbers) {
  constexpr uint16_t kCommon = 2000;
  numbers.clear();
  for (const uint32_t feature : features) {
    State& state = states_.at(feature);
    if (state.number == 0 || state.owner != owner || (of_mutant && state.sightings == kCommon)) continue;
    state.sightings += of_mutant ? 1 : 0;
    numbers.push_back(state.number);
  }
}

}  // namespace mpifuzz
