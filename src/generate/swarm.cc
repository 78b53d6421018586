#include "src/generate/swarm.h"

#include <algorithm>
#include <span>

namespace mpifuzz {
namespace {

constexpr int64_t kSmallPayloadBytes = 2048;

int PercentOn(Feature feature) {
  if (feature == Features::FeatureOf(Constructor::kStruct)) return 70;
  switch (feature) {
    case Feature::kMessages:
    case Feature::kPack:
    case Feature::kSend:
      return 70;
    case Feature::kSendrecv:
    case Feature::kInPlace:
    case Feature::kProcNull:
    case Feature::kNullArguments:
    case Feature::kOverlap:
      return 60;
    case Feature::kHuge:
      return 12;
    case Feature::kDeep:
      return 2;
    case Feature::kNeighbor:
    case Feature::kTopology:
    case Feature::kExternal32:
    case Feature::kBottom:
    case Feature::kLargeCount:
    case Feature::kLifetime:
    case Feature::kMisaligned:
    case Feature::kUnpinned:
      return 25;
    default:
      return 45;
  }
}

// Draws until one of the allowed features in [first, end) is on.
void DrawGroup(const FeatureSelection& selection, int first, int end, Choices& choices, Features& features) {
  while (selection.allowed.AnyIn(first, end) && !features.AnyIn(first, end)) {
    for (int i = first; i < end; ++i) {
      const auto feature = static_cast<Feature>(i);
      features.Set(feature, choices.Percent(PercentOn(feature)) && selection.allowed.Has(feature));
    }
  }
}

void DrawVariations(const FeatureSelection& selection, int first, int end, Choices& choices,
                    Features& features) {
  for (int i = first; i < end; ++i) {
    const auto feature = static_cast<Feature>(i);
    const bool drawn = choices.Percent(PercentOn(feature));
    features.Set(feature, selection.forced.Has(feature) || (drawn && selection.allowed.Has(feature)));
  }
}

// Programs are about the calls, so their types are tamer than those of the datatype cases.
void DrawProgramFeatures(const GeneratorOptions& options, int ranks, Choices& choices, Swarm& swarm) {
  FeatureSelection selection = options.features;
  Features& features = swarm.features;
  if (!options.capabilities.partitioned) selection.allowed.Set(Feature::kPartitioned, false);
  // Collectives need more ranks to differ, and cost far less there than messages between all of them.
  if (options.theme == Theme::kPrograms && ranks > 2 && selection.allowed.Has(Feature::kCollective) &&
      choices.OneIn(2)) {
    for (const Feature feature : {Feature::kMessages, Feature::kPartitioned})
      selection.allowed.Set(feature, false);
  }
  DrawGroup(selection, kFirstProgramOperation, kFirstProgramVariation, choices, features);
  DrawVariations(selection, kFirstProgramVariation, kFirstTheme, choices, features);
  for (int i = kFirstProgramOperation; i < kFirstProgramVariation; ++i) {
    const auto feature = static_cast<Feature>(i);
    const size_t weight = feature == Feature::kMessages || feature == Feature::kCollective ? 2 : 1;
    if (features.Has(feature)) swarm.operations.insert(swarm.operations.end(), weight, feature);
  }
  for (const Feature feature :
       {Feature::kEmpty, Feature::kNegative, Feature::kMisaligned, Feature::kInterleave, Feature::kMixed}) {
    if (!selection.forced.Has(feature) && choices.OneIn(2)) features.Set(feature, false);
  }
  if (selection.allowed.Has(Feature::kLifetime) && choices.OneIn(4)) features.Set(Feature::kLifetime);
  features.Set(Feature::kUnpinned, false);
  swarm.max_depth = choices.Of({0, 1, 1, 1, 2, 3});
  swarm.option_percent = choices.Of({10, 20, 35});
  // Only types of one leaf can be accumulated.
  if (options.theme == Theme::kOneSided && !choices.OneIn(4)) swarm.leaves = {swarm.leaves.back()};
  const bool repeats = options.theme == Theme::kLeaks || options.theme == Theme::kScale;
  if (repeats && options.mean_payload_bytes == 0 && !choices.OneIn(4))
    swarm.mean_payload_bytes = choices.Of({4, 24, 96});
}

std::vector<TypeId> DrawLeaves(const LeafSet& available, bool exotic, Choices& choices) {
  std::vector<TypeId> leaves;
  for (const TypeId common : {TypeId::kCHAR, TypeId::kINT, TypeId::kSHORT, TypeId::kDOUBLE}) {
    if (available[Index(common)] && choices.OneIn(exotic ? 4 : 2)) leaves.push_back(common);
  }
  // By family first, so that one with a single leaf is tried as often as one with twenty.
  for (int64_t wanted = exotic ? choices.Between(1, 4) : 0; wanted > 0; --wanted) {
    const auto family = static_cast<Family>(choices.Below(kFamilyCount));
    std::vector<TypeId> members;
    for (int i = 0; i < kLeafCount; ++i) {
      if (available[i] && LeafOf(TypeId{i}).family == family) members.push_back(TypeId{i});
    }
    if (!members.empty()) leaves.push_back(choices.From(members));
  }
  if (leaves.empty()) leaves = {TypeId::kCHAR, TypeId::kINT};
  return leaves;
}

int64_t DrawPayload(Choices& choices, int ranks) {
  // Between ranks, size chooses the protocol, so large messages matter more.
  const int64_t share = ranks > 1 && choices.OneIn(3) ? choices.Between(900, 999) : choices.Below(1000);
  if (share < 800) return choices.Of({8, 24, 48, 96});
  if (share < 955) return choices.Of({256, 512, 1024, 2048});
  if (share < 990) return choices.Of({4 << 10, 8 << 10, 16 << 10, 32 << 10});
  return share < 998 ? choices.Of({64 << 10, 64 << 10, 128 << 10})
                     : choices.Of({256 << 10, 512 << 10, 1 << 20});
}

// Near a limit, or as long as several fragments. Each fragment has a header, of a size that we do not know.
void AimAtLimit(std::span<const int32_t> limits_bytes, Choices& choices, Swarm& swarm) {
  constexpr int64_t kLongestHeader = 96, kLargestMultiple = 32 << 10;
  const int64_t limit = choices.From(limits_bytes);
  // So that each limit gets about the same time.
  if (choices.Below(limit) > kSmallPayloadBytes) return;
  const int64_t fragments =
      std::min<int64_t>(choices.Of({1, 1, 1, 2, 2, 3, 5, 9, 20, 50}), 1 + kLargestMultiple / limit);
  const int64_t header = choices.OneIn(3) ? 0 : choices.Below(std::min(kLongestHeader, limit));
  swarm.mean_payload_bytes = fragments * (limit - header);
  swarm.at_thresholds = fragments <= 2 && !choices.OneIn(3);
}

// A long message travels in fragments. Their ends fall inside an element if members differ in size, and if
// the sender has only bytes to go by.
void FavourSplitElements(const Features& allowed, Choices& choices, Swarm& swarm) {
  if (!allowed.Has(Feature::kMixed) || !allowed.Has(Constructor::kStruct)) return;
  swarm.features.Set(Feature::kMixed);
  for (const Feature packing : {Feature::kPack, Feature::kBuffered, Feature::kSendrecv})
    swarm.features.Set(packing, allowed.Has(packing));
  swarm.leaves.push_back(choices.Of({TypeId::kCHAR, TypeId::kSHORT}));
  swarm.leaves.push_back(choices.Of({TypeId::kINT, TypeId::kDOUBLE}));
}

}  // namespace

Swarm DrawSwarm(const GeneratorOptions& options, int ranks, Choices& choices) {
  Swarm swarm;
  const FeatureSelection& selection = options.features;
  Features& features = swarm.features;
  DrawGroup(selection, 0, kFirstVariation, choices, features);
  DrawGroup(selection, kFirstConstructorFeature, kFirstProgramOperation, choices, features);
  DrawVariations(selection, kFirstVariation, kFirstConstructorFeature, choices, features);
  // Most disputed extents come from empty members.
  if (features.Has(Feature::kUnpinned) && selection.allowed.Has(Feature::kEmpty) && choices.OneIn(2))
    features.Set(Feature::kEmpty);
  // More ranks are there to exchange messages.
  if (ranks > 1 && selection.allowed.Has(Feature::kSend)) features.Set(Feature::kSend);
  if (!options.capabilities.c_calls) features.Set(Feature::kLargeCount, false);
  if (!selection.allowed.Has(Constructor::kStruct)) features.Set(Feature::kMixed, false);
  for (int i = 0; i < kConstructorCount; ++i) {
    const auto constructor = static_cast<Constructor>(i);
    // Only a struct puts different subtrees side by side, which is where libraries merge them wrongly.
    if (features.Has(constructor))
      swarm.constructors.insert(swarm.constructors.end(), constructor == Constructor::kStruct ? 2 : 1,
                                constructor);
  }
  swarm.leaves = DrawLeaves(options.capabilities.leaves, features.Has(Feature::kExotic), choices);
  swarm.modes = {choices.Of({Mode::kPlain, Mode::kPlain, Mode::kIsend, Mode::kIrecv})};
  if (choices.OneIn(8)) swarm.modes = {Mode::kPlain, Mode::kIsend, Mode::kIrecv, Mode::kSynchronous};
  // Mostly, since both ranks then have equal work and neither spins for long.
  swarm.exchanges = !choices.OneIn(8);
  swarm.has = options.capabilities;
  swarm.max_depth =
      features.Has(Feature::kDeep) ? choices.Of({12, 20, 40, 70}) : choices.Of({1, 2, 3, 3, 3, 4, 5, 8});
  swarm.mean_payload_bytes =
      options.mean_payload_bytes > 0 ? options.mean_payload_bytes : DrawPayload(choices, ranks);
  swarm.at_thresholds =
      options.mean_payload_bytes == 0 && choices.OneIn(swarm.mean_payload_bytes > 2048 ? 2 : 4);
  const std::span limits(options.limits_bytes.begin(), std::ranges::find(options.limits_bytes, 0));
  if (options.mean_payload_bytes == 0 && !limits.empty() && choices.OneIn(2))
    AimAtLimit(limits, choices, swarm);
  if (options.slowness > 1 && options.mean_payload_bytes == 0 &&
      swarm.mean_payload_bytes > kSmallPayloadBytes && !choices.OneIn(options.slowness))
    swarm.mean_payload_bytes = choices.Of({24, 96, 256});
  if (options.theme != Theme::kDatatypes) DrawProgramFeatures(options, ranks, choices, swarm);
  if (options.mean_payload_bytes == 0 && swarm.mean_payload_bytes > kSmallPayloadBytes &&
      options.theme != Theme::kOneSided && choices.OneIn(3))
    FavourSplitElements(selection.allowed, choices, swarm);
  return swarm;
}

}  // namespace mpifuzz
