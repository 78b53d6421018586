#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/case/fields.h"
#include "src/tune/proof.h"

namespace mpifuzz {

struct MutatorStats {
  std::string name;
  int64_t runs = 0, kept = 0;  // Of its mutants.
  int64_t features = 0;        // That they were the first to have.
  int64_t failures = 0;        // That nothing known explained.
  double run_s = 0;

  MutatorStats& operator+=(const MutatorStats& more) {
    runs += more.runs;
    kept += more.kept;
    features += more.features;
    failures += more.failures;
    run_s += more.run_s;
    return *this;
  }
};

struct GuidanceStats {
  int64_t corpus = 0, features = 0;
  std::vector<MutatorStats> mutators;

  GuidanceStats& operator+=(const GuidanceStats& more) {
    // Searches take over one another's cases.
    corpus = std::max(corpus, more.corpus);
    features = std::max(features, more.features);
    for (const MutatorStats& mutator : more.mutators) {
      const auto same = std::ranges::find(mutators, mutator.name, &MutatorStats::name);
      same == mutators.end() ? mutators.emplace_back(mutator) : * same += mutator;
    }
    return *this;
  }
};

constexpr size_t kMostSamples = 120;

// Totals at one moment of a run.
struct Sample {
  double wall_s = 0;
  int64_t cases = 0, transfers = 0, findings = 0;
  int64_t coverage = 0;  // Edges, if the library is instrumented; otherwise the MPI functions called.
};

enum class Standing : uint8_t { kNotTried, kStillFails, kFixed, kFailsOtherwise };
constexpr auto NamesOf(Standing /*tag*/) {
  return NameList("not-tried", "still-fails", "fixed", "fails-otherwise");
}

// A finding of the baseline.
struct BaselineStatus {
  std::string id, kind, title;
  Standing standing{};
  int64_t hits = 0;
};

// The counts are of the search alone; the times cover minimizing and confirming too.
struct Stats {
  std::string library, engine;
  uint64_t seed = 0;
  int64_t cases = 0, datatypes = 0, transfers = 0, payload_bytes = 0, restarts = 0;
  double cpu_s = 0, wall_s = 0;
  double first_case_s = 0;
  std::map<std::string, int64_t> calls;
  std::optional<int64_t> edges;  // If the library is instrumented.
  GuidanceStats guidance;
  std::string transport;
  std::vector<Proof> proofs;
  std::optional<int64_t> device_packets;  // Since the transport was proved.
  int64_t setups = 0, refused_setups = 0;
  int64_t killed = 0, out_of_memory = 0;  // Cases that ended so, for which the library is not blamed.
  std::vector<Sample> timeline;
  std::vector<BaselineStatus> baseline;
};

}  // namespace mpifuzz
