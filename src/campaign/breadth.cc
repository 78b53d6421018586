#include "src/campaign/breadth.h"

#include <algorithm>

#include "src/campaign/schedule.h"
#include "src/generate/generator.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {

Breadth::Breadth(GeneratorOptions options, int ranks, int least_ranks) {
  // Far apart, so that each is of another swarm.
  constexpr int64_t kCases = 300, kSpacing = 1000;
  constexpr int kMostRanks = 9;
  // Larger payloads fall in the same classes, and would only take longer.
  options.mean_payload_bytes = std::min<int64_t>(options.mean_payload_bytes, 80 << 10);
  const Schedule schedule(options, ranks);
  const auto has = [&](Theme theme) { return std::ranges::contains(schedule.lanes(), theme, &Lane::theme); };
  const bool only_datatypes =
      std::ranges::all_of(schedule.lanes(), [](const Lane& lane) { return lane.theme == Theme::kDatatypes; });
  TraitFinder finder;
  Case c;
  for (int64_t i = 0; i < kCases; ++i) {
    // A program has fewer steps, so there are more of them.
    const bool program = !only_datatypes && (!has(Theme::kDatatypes) || i % 3 != 0);
    options.theme = program ? Theme::kPrograms : Theme::kDatatypes;
    const int usual_ranks = program ? static_cast<int>(1 + i % 5) : i % 8 == 0 ? 2 : 1;
    Generator(options).Generate(
        i * kSpacing, ranks != 0 ? std::min(ranks, kMostRanks) : std::max(usual_ranks, least_ranks), c);
    std::ranges::copy(finder.Of(c), std::back_inserter(steps_));
  }
  for (const auto& [theme, steps] :
       {std::pair(Theme::kOneSided, &one_sided_steps_), {Theme::kFiles, &file_steps_}}) {
    options.theme = theme;
    for (int64_t i = 0; has(theme) && i < kCases / 2; ++i) {
      Generator(options).Generate(i * kSpacing,
                                  ranks != 0 ? std::min(ranks, kMostRanks) : static_cast<int>(1 + i % 3), c);
      std::ranges::copy(finder.Of(c), std::back_inserter(*steps));
    }
  }
}

double Breadth::Of(const Traits& needed) const {
  // Such steps have little of the time, but a pattern must not take all of that.
  constexpr double kWeightOfSideKinds = 0.25;
  const auto share = [&](const std::vector<Traits>& steps) {
    const auto covered =
        std::ranges::count_if(steps, [&](const Traits& step) { return Includes(step, needed); });
    return static_cast<double>(covered) / static_cast<double>(std::max<size_t>(steps.size(), 1));
  };
  if (needed[Bit(Trait::kOneSided)]) return kWeightOfSideKinds * share(one_sided_steps_);
  return needed[Bit(Trait::kFile)] ? kWeightOfSideKinds * share(file_steps_) : share(steps_);
}

}  // namespace mpifuzz
