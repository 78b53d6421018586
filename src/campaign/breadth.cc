#include "src/campaign/breadth.h"

#include <algorithm>

#include "src/generate/generator.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {

Breadth::Breadth(GeneratorOptions options, int ranks) {
  // Far apart, so that each is of another swarm.
  constexpr int64_t kCases = 200, kSpacing = 1000;
  // Larger payloads fall in the same classes, and would only take longer.
  options.mean_payload_bytes = std::min<int64_t>(options.mean_payload_bytes, 80 << 10);
  Generator generator(options);
  TraitFinder finder;
  Case c;
  for (int64_t i = 0; i < kCases; ++i) {
    generator.Generate(i * kSpacing, ranks != 0 ? ranks : i % 8 == 0 ? 2 : 1, c);
    std::ranges::copy(finder.Of(c), std::back_inserter(steps_));
  }
}

double Breadth::Of(const Traits& needed) const {
  const auto covered =
      std::ranges::count_if(steps_, [&](const Traits& step) { return Includes(step, needed); });
  return static_cast<double>(covered) / static_cast<double>(std::max<size_t>(steps_.size(), 1));
}

}  // namespace mpifuzz
