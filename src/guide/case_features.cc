#include "src/guide/case_features.h"

#include <algorithm>
#include <bit>

#include "src/case/one_sided_rules.h"
#include "src/case/program_rules.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

enum Combination : uint8_t {
  kNesting,
  kKernel,
  kCondition,
  kTwoConditions,
  kProtocol,
  kEnds,
  kQuestion,
  kRequestState,
  kCompletion,
  kMatching,
  kAlgorithm,
  kReduction,
  kCommunicator,
  kOption,
  kWindow,
  kView,
};

// Few for short messages, where little changes, and then one for each power of two.
int SizeClass(int64_t bytes) {
  const int bits = std::bit_width(static_cast<uint64_t>(bytes));
  return bits < 8 ? (bits + 3) / 4 : bits;
}

class Lister {
 public:
  Lister(const Case& c, std::vector<uint32_t>& features) : case_(c), types_(c.types), features_(features) {}

  void AddStep(const Step& step, const Traits& traits, bool waited) {
    waited_ = waited;
    const auto* transfer = std::get_if<Transfer>(&step);
    const int use =
        transfer != nullptr ? -1 - static_cast<int>(transfer->verb) : static_cast<int>(step.index());
    ForEachType(step, [&](TypeId type) { AddType(type, use); });
    static const Traits kAwkward = TraitsOfSort(Sort::kCondition) | TraitsOfSort(Sort::kCircumstance);
    std::vector<int> awkward;
    for (int bit = 0; bit < kFirstConstructorBit; ++bit) {
      if (!traits[bit] || !kAwkward[bit]) continue;
      for (const int earlier : IsProgramStep(step) ? std::vector<int>() : awkward)
        Add(kTwoConditions, earlier, bit);
      awkward.push_back(bit);
      Add(kCondition, use, bit);
    }
    std::visit([&](const auto& kind) { AddCalls(kind); }, step);
    ForEachOption(step, [&](int option) { Add(kOption, option, StyleOf(step), waited); });
  }

 private:
  void Add(Combination combination, auto... values) {
    uint64_t hash = combination;
    ((hash = (std::rotl(hash, 23) ^ static_cast<uint64_t>(values)) * 0x9e3779b97f4a7c15), ...);
    features_.push_back(hash >> (64 - std::countr_zero(kCaseFeatureCount)));
  }

  static int StyleOf(const Step& step) {
    if (const auto* messages = std::get_if<Messages>(&step)) return static_cast<int>(messages->send);
    const auto* collective = std::get_if<Collective>(&step);
    return collective != nullptr ? -1 - static_cast<int>(collective->style) : INT8_MAX;
  }

  int KindOf(TypeId type) const {
    return IsLeaf(type) ? -1 : static_cast<int>(types_.NodeOf(type).constructor);
  }

  // The outermost levels, and the innermost loop.
  void AddType(TypeId type, int use) {
    const auto inner = [&](TypeId outer) {
      return IsLeaf(outer) || types_.NodeOf(outer).children.empty() ? TypeId::kCHAR
                                                                    : types_.NodeOf(outer).children.back();
    };
    Add(kNesting, use, KindOf(type), KindOf(inner(type)));
    if (IsProgram(case_)) return;
    Add(kNesting, KindOf(type), KindOf(inner(type)), KindOf(inner(inner(type))), 0);
    while (!IsLeaf(inner(type))) type = inner(type);
    if (IsLeaf(type)) return Add(kKernel, use, type);
    const Node& node = types_.NodeOf(type);
    const Leaf& leaf = LeafOf(inner(type));
    Add(kKernel, use, node.constructor, leaf.family, 0);
    Add(kKernel, node.constructor, leaf.bytes, std::min<int64_t>(node.blocklength, 9));
  }

  bool HasGaps(const std::vector<Piece>& pieces) const {
    return std::ranges::any_of(pieces, [&](const Piece& piece) { return !IsDense(types_, piece.type); });
  }

  void AddCalls(const Transfer& step) {
    Add(kProtocol, step.verb, step.mode, SizeClass(BytesOf(types_, step.from)), HasGaps(step.from.pieces),
        HasGaps(step.into.pieces));
    Add(kEnds, step.verb, step.from.join, step.into.join, step.from.packed, step.into.packed);
    Add(kQuestion, step.get_count, step.get_elements,
        BytesOf(types_, step.from) < BytesOf(types_, step.into));
  }

  void AddCalls(const Query& step) { Add(kQuestion, step.verb, step.form, KindOf(step.type), 0); }
  void AddCalls(const Lifetime& step) { Add(kQuestion, step.verb, KindOf(step.type)); }
  void AddCalls(const Complete& step) { AddCompletion(step.completion, INT8_MAX); }
  void AddCalls(const Marker& /*step*/) {}

  void AddCompletion(const Completion& completion, int style) {
    Add(kCompletion, style, completion.by, completion.nulls > 0, completion.inactive > 0, waited_);
  }

  void AddCalls(const Messages& step) {
    const int size = SizeClass(BytesOf(types_, step.from[0]));
    Add(kProtocol, step.mode, step.post, size, HasGaps(step.from) || HasGaps(step.into), waited_, 0);
    Add(kRequestState, step.send, step.receive, step.mode, step.pending || step.free_requests,
        step.rounds > 1);
    Add(kMatching, step.receive, step.any_source, step.any_tag, step.post, step.traffic == Traffic::kNull);
    AddCompletion(step.completion, static_cast<int>(step.send));
    if (!step.comm.empty()) Add(kCommunicator, step.comm.back().verb, step.traffic);
  }

  void AddCalls(const OneSided& step) {
    Add(kWindow, step.verb, step.sync, step.request, step.flush, step.dynamic);
    Add(kWindow, step.verb, step.memory, step.sync, step.unit > 1, step.lone, step.burst > 1);
    Add(kWindow, step.verb, SizeClass(BytesOf(types_, step.from[0])), HasGaps(step.from), HasGaps(step.into));
    if (step.Accumulates()) Add(kWindow, step.op, OnlyLeafOf(types_, step).value(), HasGaps(step.into));
  }

  void AddCalls(const FileAccess& step) {
    const bool holes = HasGaps(step.Filetypes()), gaps = HasGaps(step.InMemory());
    Add(kView, step.verb, step.collective, step.call, step.pointer, holes, gaps, step.cut > 0);
    Add(kView, step.verb, step.collective, step.buffering, step.sieving, holes, step.overlay,
        step.cb_buffer_size > 0, step.cb_nodes);
    Add(kView, step.verb, step.collective, SizeClass(BytesOf(types_, step.InMemory()[0])));
    Add(kView, step.ask, step.seek, KindOf(step.Filetypes()[0].type), IsLeaf(step.etype));
  }

  void AddCalls(const Collective& step) {
    const int size = step.from.empty() ? 0 : SizeClass(BytesOf(types_, step.from[0]));
    Add(kAlgorithm, step.verb, step.style == Style::kBlocking, size / 3, step.in_place);
    Add(kEnds, step.verb, step.style, HasGaps(step.from) || HasGaps(step.into));
    if (!step.comm.empty()) Add(kCommunicator, step.comm.back().verb, step.verb, 0);
    if (step.op != Operator::kSum && IsLeaf(step.from[0].type)) Add(kReduction, step.op, step.from[0].type);
  }

  const Case& case_;
  const TypeTable& types_;
  std::vector<uint32_t>& features_;
  bool waited_ = false;
};

}  // namespace

void ListCaseFeatures(const Case& c, uint64_t waited_steps, std::vector<uint32_t>& features) {
  thread_local TraitFinder finder;
  features.clear();
  Lister lister(c, features);
  const std::vector<Traits>& traits = finder.Of(c);
  // Between ranks, whether a request is still active is a matter of timing.
  for (size_t i = 0; i < c.steps.size(); ++i)
    lister.AddStep(c.steps[i], traits[i], c.ranks == 1 && (waited_steps >> (i % 64) & 1) != 0);
  // Messages to self, to a peer and among several take different code.
  for (uint32_t& feature : features)
    feature = (feature + 7919 * std::min(c.ranks, IsProgram(c) ? 3 : 2)) % kCaseFeatureCount;
}

}  // namespace mpifuzz
