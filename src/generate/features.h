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
  // The operations of programs.
  kMessages = kFirstConstructor + static_cast<int>(Constructor::kPart),
  kPartitioned,
  kCollective,
  kNeighbor,
  kReduction,
  // Their variations.
  kPersistent,
  kBuffered,
  kSendrecv,
  kWildcard,
  kProbe,
  kCancel,
  kPending,
  kInPlace,
  kComm,
  kTopology,
  kProcNull,
  kNullArguments,
  // Themes: kinds of program that get time of their own.
  kThreads,
  kLifecycle,
  kLeaks,
  kScale,
  kManyRanks,
  kGiant,
  kRma,
  kIo,
  kConnect,
  // Other routes and settings of the library, for cases of any kind.
  kSettings,
};
constexpr int kFirstVariation = static_cast<int>(Feature::kBottom);
constexpr int kFirstConstructorFeature = static_cast<int>(Feature::kFirstConstructor);
constexpr int kFirstProgramOperation = static_cast<int>(Feature::kMessages);
constexpr int kFirstProgramVariation = static_cast<int>(Feature::kPersistent);
constexpr int kFirstTheme = static_cast<int>(Feature::kThreads);
constexpr int kEndOfThemes = static_cast<int>(Feature::kSettings);
constexpr int kFeatureCount = kEndOfThemes + 1;

class Features {
 public:
  static Features All() { return Features(std::bitset<kFeatureCount>().set()); }
  Features() = default;

  bool Has(Feature feature) const { return bits_[static_cast<int>(feature)]; }
  bool Has(Constructor constructor) const { return Has(FeatureOf(constructor)); }
  void Set(Feature feature, bool on = true) { bits_[static_cast<int>(feature)] = on; }
  bool AnyIn(int first, int end) const;
  bool Includes(const Features& others) const { return (others.bits_ & ~bits_).none(); }
  Features operator|(const Features& others) const { return Features(bits_ | others.bits_); }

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
  bool only_themes = false;
};

std::vector<std::string_view> FeatureNames();

// Naming operations or themes in `only` turns the other ones and `settings` off, and likewise for
// constructors; `io` leaves `settings` on. A variation named there is always on, and so is `settings`. Throws
// InputError.
FeatureSelection SelectFeatures(const std::vector<std::string>& only, const std::vector<std::string>& skip);

}  // namespace mpifuzz
