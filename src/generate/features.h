// The parts of MPI that generation can turn on and off, as --only and --skip name them.
#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "src/model/node.h"

namespace mpifuzz {

enum class Feature : uint8_t {
  // Operations.
  kPack,
  kSend,
  kExternal32,
  kQuery,
  kDecode,
  kStatus,
  kHuge,
  // Variations.
  kBottom,
  kLargeCount,
  kLifetime,
  kEmpty,
  kNegative,
  kOverlap,
  kInterleave,
  kMisaligned,
  kUnpinned,
  kMixed,
  kExotic,
  kDeep,
  // Then one for each constructor but kPart, which belongs to kDecode.
  kFirstConstructor,
};
constexpr int kFirstVariation = static_cast<int>(Feature::kBottom);
constexpr int kFirstConstructorFeature = static_cast<int>(Feature::kFirstConstructor);
constexpr int kFeatureCount = kFirstConstructorFeature + static_cast<int>(Constructor::kPart);

class Features {
 public:
  static Features All() { return Features(std::bitset<kFeatureCount>().set()); }
  Features() = default;

  bool Has(Feature feature) const { return bits_[static_cast<int>(feature)]; }
  bool Has(Constructor constructor) const { return Has(FeatureOf(constructor)); }
  void Set(Feature feature, bool on = true) { bits_[static_cast<int>(feature)] = on; }
  bool AnyIn(int first, int end) const;

  static Feature FeatureOf(Constructor constructor) {
    if (constructor == Constructor::kPart) return Feature::kDecode;
    return static_cast<Feature>(kFirstConstructorFeature + static_cast<int>(constructor));
  }

 private:
  explicit Features(std::bitset<kFeatureCount> bits) : bits_(bits) {}

  std::bitset<kFeatureCount> bits_;
};

struct FeatureSelection {
  Features allowed = Features::All();
  Features forced;  // On in every case.
};

std::vector<std::string_view> FeatureNames();

// Naming operations in `only` turns the other operations off, and likewise for constructors.
// A variation named there is always on. Throws InputError.
FeatureSelection SelectFeatures(const std::vector<std::string>& only, const std::vector<std::string>& skip);

}  // namespace mpifuzz
