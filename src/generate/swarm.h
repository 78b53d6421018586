// A random subset of the features, shared by a run of consecutive cases. Leaving features out lets the
// others occur together often enough to meet.
#pragma once

#include <array>
#include <vector>

#include "src/case/capabilities.h"
#include "src/generate/choices.h"
#include "src/generate/features.h"

namespace mpifuzz {

enum class Theme : uint8_t {
  kDatatypes,
  kOneSided,
  kFiles,
  kPrograms,
  kThreads,
  kLifecycle,
  kLeaks,
  kScale,
  kGiant,
  kConnect
};

// Whether its cases are short, so that several share a swarm, and engines can mutate them.
constexpr bool IsEveryday(Theme theme) { return theme <= Theme::kPrograms; }

// Plain data: it travels to the ranks as it is.
struct GeneratorOptions {
  uint64_t seed = 0;
  FeatureSelection features;
  Capabilities capabilities = Capabilities::All();
  int64_t mean_payload_bytes = 0;  // 0 varies it.
  Theme theme{};
  int64_t memory_bytes = int64_t{1} << 30;  // For the buffers of all ranks.
  int slowness = 1;                         // Large payloads are this many times rarer.
  // Sizes at which the library now changes protocol or cuts a message. Zeros fill the rest.
  std::array<int32_t, 12> limits_bytes{};
};

struct Swarm {
  Features features;
  std::vector<Constructor> constructors;
  std::vector<TypeId> leaves;
  int64_t mean_payload_bytes = 0;
  bool at_thresholds = false;  // Payloads lie beside sizes at which protocols change.
  std::vector<Mode> modes;
  bool exchanges = false;  // Every message between two ranks is an exchange.
  int max_depth = 0;
  Capabilities has;
  std::vector<Feature> operations;  // Of a program, as often as they are to be drawn.
  int option_percent = 0;

  bool Has(Feature feature) const { return features.Has(feature); }
  bool Awkward(Feature feature, int one_in, Choices& choices) const {
    return Has(feature) && choices.OneIn(one_in);
  }
};

Swarm DrawSwarm(const GeneratorOptions& options, int ranks, Choices& choices);

}  // namespace mpifuzz
