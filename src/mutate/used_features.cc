#include "src/mutate/used_features.h"

#include "src/case/capabilities.h"
#include "src/case/collectives.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

constexpr auto kFeatureOfTrait = std::to_array<std::pair<Trait, Feature>>({
    {Trait::kPack, Feature::kPack},
    {Trait::kExternal32, Feature::kExternal32},
    {Trait::kSize, Feature::kQuery},
    {Trait::kExtent, Feature::kQuery},
    {Trait::kTrueExtent, Feature::kQuery},
    {Trait::kEnvelope, Feature::kDecode},
    {Trait::kGetCount, Feature::kStatus},
    {Trait::kGetElements, Feature::kStatus},
    {Trait::kHuge, Feature::kHuge},
    {Trait::kBottom, Feature::kBottom},
    {Trait::kLargeCall, Feature::kLargeCount},
    {Trait::kLargeConstructor, Feature::kLargeCount},
    {Trait::kEmptyType, Feature::kEmpty},
    {Trait::kEmptyBlock, Feature::kEmpty},
    {Trait::kEmptyPiece, Feature::kEmpty},
    {Trait::kNoData, Feature::kEmpty},
    {Trait::kNegativeStride, Feature::kNegative},
    {Trait::kNegativeDisplacement, Feature::kNegative},
    {Trait::kNegativeExtent, Feature::kNegative},
    {Trait::kZeroStride, Feature::kOverlap},
    {Trait::kZeroExtent, Feature::kOverlap},
    {Trait::kCrowded, Feature::kInterleave},
    {Trait::kMisaligned, Feature::kMisaligned},
    {Trait::kDisputed, Feature::kUnpinned},
    {Trait::kMixed, Feature::kMixed},
    {Trait::kDeep, Feature::kDeep},
});

struct Notes {
  Features used;

  void operator()(Feature feature, bool holds = true) {
    if (holds) used.Set(feature);
  }
};

void NoteCommon(const Operation& step, Notes& note) {
  note(Feature::kPending, step.pending);
  note(Feature::kLifetime, step.free_types || step.free_comm);
  note(Feature::kPersistent, step.completion.inactive > 0);
  for (const CommLevel& level : step.comm) {
    note(level.verb >= Making::kCart ? Feature::kTopology : Feature::kComm);
    note(Feature::kNullArguments, level.null_arrays || level.spare > 0);
  }
}

void NoteStep(const Messages& step, Notes& note) {
  NoteCommon(step, note);
  note(step.Partitioned() ? Feature::kPartitioned : Feature::kMessages);
  note(Feature::kPersistent, step.send == Sending::kPersistent || step.receive == Receiving::kPersistent);
  note(Feature::kBuffered, step.mode == SendMode::kBuffered);
  note(Feature::kSendrecv, step.Combined());
  note(Feature::kWildcard, step.any_source || step.any_tag);
  note(Feature::kProbe, step.receive >= Receiving::kProbe && step.receive <= Receiving::kImrecv);
  note(Feature::kCancel, step.receive == Receiving::kCancel || step.cancelled > 0);
  note(Feature::kProcNull, step.traffic == Traffic::kNull || step.traffic == Traffic::kHalo);
  note(Feature::kLifetime, step.free_requests);
}

void NoteStep(const Collective& step, Notes& note) {
  NoteCommon(step, note);
  const GatheringInfo info = InfoOf(step.verb);
  note(info.reduces ? Feature::kReduction : info.neighbors ? Feature::kNeighbor : Feature::kCollective);
  note(Feature::kPersistent, step.style == Style::kPersistent);
  note(Feature::kInPlace, step.in_place);
  note(Feature::kNullArguments, step.ignored != Ignored::kPlausible);
}

void NoteStep(const OneSided& step, Notes& note) {
  Operation common = step;
  // A shared window cannot do without this one.
  if (step.memory == Memory::kShared && common.comm.size() == 1) common.comm.clear();
  NoteCommon(common, note);
  note(Feature::kProcNull, step.null_target);
}

void NoteStep(const FileAccess& step, Notes& note) { NoteCommon(step, note); }
void NoteStep(const Transfer& step, Notes& note) { note(Feature::kSend, step.verb == Carrier::kSend); }
void NoteStep(const Lifetime& /*step*/, Notes& note) { note(Feature::kLifetime); }
void NoteStep(const Complete& step, Notes& note) { note(Feature::kPersistent, step.completion.inactive > 0); }
void NoteStep(const auto& /*step*/, Notes& /*note*/) {}

}  // namespace

Features UsedFeatures(const Case& c) {
  thread_local TraitFinder finder;
  Traits traits;
  for (const Traits& of_step : finder.Of(c)) traits |= of_step;
  Notes note;
  for (const auto& [trait, feature] : kFeatureOfTrait) note(feature, traits[Bit(trait)]);
  for (int i = 0; i < kConstructorCount; ++i)
    note(Features::FeatureOf(static_cast<Constructor>(i)), traits[kFirstConstructorBit + i]);
  for (int i = Index(TypeId::kDOUBLE) + 1; i < kLeafCount; ++i)
    note(Feature::kExotic, traits[kFirstLeafBit + i]);
  for (const Step& step : c.steps) std::visit([&](const auto& kind) { NoteStep(kind, note); }, step);
  return note.used;
}

Features WithImplied(Features allowed) {
  const auto imply = [&](Feature feature, Feature needed) {
    allowed.Set(needed, allowed.Has(needed) || allowed.Has(feature));
  };
  imply(Feature::kHuge, Feature::kQuery);
  imply(Feature::kNeighbor, Feature::kTopology);
  imply(Feature::kEmpty, Features::FeatureOf(Constructor::kContiguous));
  for (const Constructor constructor : {Constructor::kContiguous, Constructor::kVector})
    imply(Feature::kInterleave, Features::FeatureOf(constructor));
  // The traits do not tell the two apart.
  imply(Feature::kOverlap, Feature::kInterleave);
  // A disputed extent is pinned by a resized type around it.
  for (const Feature feature : {Feature::kUnpinned, Features::FeatureOf(Constructor::kResized)})
    allowed.Set(feature);
  return allowed;
}

}  // namespace mpifuzz
