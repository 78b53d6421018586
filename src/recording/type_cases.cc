#include "src/recording/type_cases.h"

#include <fmt/format.h>

#include "src/case/collectives.h"
#include "src/case/print.h"
#include "src/case/validate.h"
#include "src/recording/call_steps.h"
#include "src/recording/type_copier.h"

namespace mpifuzz {
namespace {

constexpr int kMostRanks = 4;
// So that a recording of many types replays in minutes.
constexpr int64_t kMostBytes = 16 << 20;

struct EndOfUse {
  const Use* use;
  End end;

  const Use::Data& data() const { return use->data[end]; }
};

// Steps of the three kinds go into cases of their own, since engines mutate only those of one kind.
class TypeCaseMaker {
 public:
  TypeCaseMaker(const Recording& recording, Reading reading, Omissions& omissions)
      : case_{.ranks = std::min(recording.ranks, kMostRanks), .types = TypeTable(reading)},
        copier_(recording, case_.types),
        omissions_(omissions) {}

  // False if there is no such type in a case.
  bool Make(int32_t recorded, bool bottom, const std::vector<EndOfUse>& uses) {
    const TypeCopier::Copy copy = copier_.Of(recorded, bottom);
    if (!copy.type) return Omit(copy.problem);
    type_ = *copy.type;
    bottom_ = bottom;
    for (const EndOfUse& one : uses) {
      calls_.emplace(NameOf(*one.use));
      AddUse(one);
    }
    if (IsLeaf(type_)) return true;
    // Packing from MPI_BOTTOM has bugs of its own, which a program that does not do it never meets.
    bottom_ = false;
    for (const End end : {kRead, kWritten}) {
      if (shape().bytes <= kMostBytes) AddFirstValid({Moving(Carrier::kPack, end, 1)});
    }
    for (const Question question : {Question::kSize, Question::kTrueExtent, Question::kExtent})
      AddFirstValid({Query{question, type_, Form::kX}});
    return true;
  }

  bool IsDisputed() const { return !shape().bounds_agreed; }

  std::vector<TypeCase> Cases() const {
    std::vector<TypeCase> cases;
    const std::string_view root =
        IsLeaf(type_) ? LeafOf(type_).name : InfoOf(case_.types.NodeOf(type_).constructor).name;
    for (const auto& [suffix, steps] : steps_) {
      TypeCase& one = cases.emplace_back(TypeCase{fmt::format("{}{}", root, suffix), case_, calls_});
      one.c.steps = steps;
      if (suffix.empty()) one.c.ranks = std::min(one.c.ranks, 2);
    }
    return cases;
  }

 private:
  const Shape& shape() const { return case_.types.ShapeOf(type_); }

  bool Omit(const std::string& what) {
    ++omissions_[what];
    return false;
  }

  // Gives which it took, or -1.
  int AddFirstValid(const std::vector<Step>& candidates) {
    for (size_t i = 0; i < candidates.size(); ++i) {
      const Step& step = candidates[i];
      if (broken_rule_ = BrokenRuleOf(case_, step); !broken_rule_.empty()) continue;
      std::vector<Step>& steps = steps_[std::holds_alternative<OneSided>(step) ? "-rma"
                                        : IsProgramStep(step)                  ? "-calls"
                                                                               : ""];
      if (!std::ranges::contains(steps, step)) steps.push_back(step);
      return static_cast<int>(i);
    }
    return -1;
  }

  // The other end has the plainest layout, so that a mistake cannot undo itself.
  std::array<Piece, 2> Ends(End end, int64_t count) {
    const Piece own{count, type_}, plain = copier_.Plain(own);
    return end == kRead ? std::array{own, plain} : std::array{plain, own};
  }

  Transfer Moving(Carrier carrier, End end, int64_t count) {
    const auto [from, into] = Ends(end, count);
    Transfer step{.verb = carrier, .from = {{from}}, .into = {{into}}};
    if (bottom_) (end == kRead ? step.from : step.into).join = Join::kHindexed;
    if (carrier == Carrier::kSend) step.receiver = std::min(case_.ranks, 2) - 1;
    return step;
  }

  template <class Kind>
  Kind WithData(Kind step, End end, int64_t count, bool alike = false) {
    const auto [from, into] = alike ? std::array{Piece{count, type_}, Piece{count, type_}} : Ends(end, count);
    step.from = {from};
    step.into = {into};
    (end == kRead ? step.from_bottom : step.into_bottom) = bottom_;
    return step;
  }

  // The call itself, or else a plainer one.
  std::vector<Step> StepsFor(const Use& use, End end, int64_t count) {
    if (use.kind == CallKind::kFile || use.kind == CallKind::kPack || use.kind == CallKind::kQuery) {
      Transfer step =
          Moving(StemOf(use).contains("external") ? Carrier::kExternal32 : Carrier::kPack, end, count);
      step.large = NameOf(use).ends_with("_c");
      return {step};
    }
    const Transfer plain = Moving(Carrier::kSend, end, count);
    if (use.kind == CallKind::kOneSided) {
      return {WithData(OneSidedOf(use), end, count), plain};
    }
    if (use.kind == CallKind::kCollective) {
      const Collective step = CollectiveOf(use);
      return {WithData(step, end, count, InfoOf(step.verb).reduces), plain};
    }
    Messages step{.traffic = case_.ranks == 1 ? Traffic::kSelf : Traffic::kPair};
    SetMessageCall(use, step);
    if (step.Combined()) step.traffic = case_.ranks == 1 ? Traffic::kSelf : Traffic::kBoth;
    if (step.mode == SendMode::kReady) step.receive = Receiving::kNonblocking;
    if (step.Partitioned()) {
      step.partitions = step.into_partitions = {use.number};
      count *= std::clamp<int64_t>(use.number, 0, 1000);
    }
    return {WithData(step, end, count), plain};
  }

  // False for a call that moves data, or asks what that would take.
  bool AddQuestion(const Use& use) {
    const std::string stem = StemOf(use);
    const Form form = NameOf(use).ends_with("_c") ? Form::kC : stem.ends_with("_x") ? Form::kX : Form::kInt;
    std::vector<Step> steps;
    if (stem == "type_get_contents") {
      const int64_t needed = IsLeaf(type_) ? 0 : std::ssize(case_.types.NodeOf(type_).children);
      steps = {Query{Question::kContents, type_, form, 0, std::clamp<int64_t>(use.number - needed, 0, 1000)}};
    } else if (stem == "type_get_envelope") {
      steps = {Query{Question::kEnvelope, type_, form}};
    } else if (stem == "status_set_elements") {
      steps = {Query{Question::kSetElements, type_, form, use.number}};
    } else if (stem.starts_with("get_")) {
      Transfer whole = Moving(Carrier::kSend, kWritten, 1);
      (stem == "get_count" ? whole.get_count : whole.get_elements) =
          static_cast<Asked>(static_cast<int>(form) + 1);
      steps = {whole};
      // What was received is not recorded, so one element is tried too.
      if (shape().elements > 1 && shape().bytes <= kMostBytes && !shape().has_pairs) {
        whole.from = {{{1, case_.types.RunsOf(type_)[0].Listed()}}};
        AddFirstValid({whole});
      }
    }
    if (!steps.empty() && AddFirstValid(steps) < 0)
      Omit(fmt::format("{}, since {}", NameOf(use), broken_rule_));
    return !steps.empty();
  }

  void AddUse(const EndOfUse& one) {
    const Use& use = *one.use;
    if (AddQuestion(use)) return;
    if (shape().bytes > kMaxTransferBytes) {
      Omit("a use of a type of more than 64 MiB, of which only size and bounds are checked");
      return;
    }
    const int64_t most = std::min(kMostBytes / std::max<int64_t>(shape().bytes, 1),
                                  4 * kMostBytes / std::max<int64_t>(std::abs(shape().Extent()), 1));
    const int64_t count = std::min(one.data().count, std::max<int64_t>(most, 1));
    if (count < one.data().count) Omit("a count that was cut to 16 MiB of data");
    const int taken = AddFirstValid(StepsFor(use, one.end, count));
    if (taken > 0) Omit(fmt::format("{}, whose type is checked in a plain message instead", NameOf(use)));
    if (taken < 0) Omit(fmt::format("{}, since {}", NameOf(use), broken_rule_));
  }

  Case case_;
  TypeCopier copier_;
  Omissions& omissions_;
  TypeId type_{};
  bool bottom_ = false;
  std::set<std::string> calls_;
  std::map<std::string, std::vector<Step>> steps_;  // By the suffix of their case's name.
  std::string broken_rule_;
};

// A type that is only a part of others has no case of its own.
std::map<std::pair<int32_t, bool>, std::vector<EndOfUse>> UsesByType(const Recording& recording) {
  std::set<int32_t> parts;
  for (const RecordedType& type : recording.types) {
    for (const TypeId child : type.node.children) parts.insert(Index(child));
  }
  std::map<std::pair<int32_t, bool>, std::vector<EndOfUse>> uses;
  for (const Use& use : recording.uses) {
    for (const End end : {kRead, kWritten}) {
      const Use::Data& data = use.data[end];
      if (data.type == kNoType || data.uncommitted || use.kind == CallKind::kConstruct) continue;
      uses[{data.type, data.bottom}].push_back({&use, end});
      parts.insert(data.type);
    }
  }
  for (int32_t type = kLeafCount; type < kLeafCount + std::ssize(recording.types); ++type) {
    if (!parts.contains(type)) uses[{type, false}];
  }
  return uses;
}

}  // namespace

void MakeTypeCases(const Recording& recording, Omissions& omissions,
                   const std::function<void(const TypeCase&)>& keep) {
  std::set<size_t> seen;
  for (const auto& [type, uses] : UsesByType(recording)) {
    if (seen.size() >= kMostTypeCases) {
      ++omissions["a type beyond the first 4000 cases"];
      continue;
    }
    // Which extent the library takes is not recorded. Under the others, a case has nothing to check.
    Omissions repeated;
    for (const Reading reading : {Reading::kStandard, Reading::kSpans, Reading::kPaddedSpans}) {
      TypeCaseMaker maker(recording, reading, reading == Reading::kStandard ? omissions : repeated);
      if (!maker.Make(type.first, type.second, uses)) break;
      for (const TypeCase& one : maker.Cases()) {
        if (const std::optional<BrokenRule> broken = Validate(one.c)) {
          ++omissions["the uses of a type, since " + broken->rule];
        } else if (seen.insert(std::hash<std::string>()(PrintCase(one.c))).second) {
          keep(one);
        }
      }
      if (!maker.IsDisputed()) break;
    }
  }
}

}  // namespace mpifuzz
