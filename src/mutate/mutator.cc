#include "src/mutate/mutator.h"

#include <algorithm>
#include <utility>

#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/case/print.h"
#include "src/case/workload.h"
#include "src/mutate/used_features.h"
#include "src/wire/case_codec.h"

namespace mpifuzz {
namespace {

constexpr uint64_t kMutatorStream = 3;
constexpr int64_t kMutantsPerSwarm = 8, kMutantsPerWeighing = 128, kUsesOfGenerated = 4;
constexpr int kTriesOfParent = 12, kTriesWithSteering = 100, kTriesWithinSelection = 1000, kMostTries = 1200;

constexpr size_t kMostSteps = 8, kMostRemembered = 8192;
constexpr int64_t kMostBytes = 2 << 20, kMostCrowd = 300, kMostLength = 1400;
// One mutant in N may cost N times the usual, so that each order of magnitude gets the same time.
constexpr double kUsualCostOfDatatypes = 12, kUsualCostOfPrograms = 24;
constexpr double kBytesInCost = 300;
constexpr int64_t kMostTimesUsual = 1000;

constexpr size_t kGenerate = std::ranges::find(kMutations, "generate", &Mutation::name) - kMutations.begin();

// Committing may take a type's size in memory and time, even if no copy of it is moved.
bool CommitsOnlySmallTypes(const Case& c, int64_t most_bytes) {
  std::vector<bool> committed(c.types.end());
  for (const Step& step : c.steps) {
    const auto* query = std::get_if<Query>(&step);
    if (query == nullptr || query->verb == Question::kSetElements)
      ForEachType(step, [&](TypeId id) { committed[Index(id)] = true; });
    if (const auto* lifetime = std::get_if<Lifetime>(&step);
        lifetime != nullptr && lifetime->count > kMostCrowd)
      return false;
  }
  MarkDescendants(c.types, committed);
  for (int i = kLeafCount; i < c.types.end(); ++i) {
    const Shape& shape = c.types.ShapeOf(TypeId{i});
    const Node& node = c.types.NodeOf(TypeId{i});
    int64_t largest = std::max({shape.bytes, std::abs(shape.Extent()) / 16, shape.true_bounds.Extent() / 16,
                                node.count, node.blocklength});
    for (const Numbers* list : {&node.blocklengths, &node.sizes}) {
      for (const int64_t number : *list) largest = std::max(largest, number);
    }
    if (committed[i] && largest > most_bytes) return false;
  }
  return true;
}

// Roughly in microseconds for each rank.
double CostOf(const Case& c) {
  constexpr double kOfType = 4, kOfCall = 2, kOfCommunicator = 15;
  double cost = kOfType * static_cast<double>(c.types.nodes().size()) + static_cast<double>(LengthOf(c)) / 8;
  for (const Step& step : c.steps) {
    if (const Operation* const operation = OperationOf(step))
      cost += kOfCommunicator * static_cast<double>(operation->comm.size());
    if (const auto* lifetime = std::get_if<Lifetime>(&step))
      cost += kOfType * static_cast<double>(lifetime->count);
  }
  const Workload load = WorkloadOf(c);
  return cost + (kOfCall * load.calls + load.moved_bytes / kBytesInCost) / c.ranks;
}

// A buffer that is nearly all gap costs time and shows nothing more.
bool IsCompact(const Case& c) {
  bool compact = true;
  for (const Step& step : c.steps)
    ForEachPiece(step, [&](const Piece& piece) {
      compact &= BoundsOfObject(c.types, piece).Extent() <= 16 * BytesOf(c.types, piece) + 4096;
    });
  return compact;
}

int64_t MostBytes(const GeneratorOptions& options) {
  return options.mean_payload_bytes == 0 ? kMostBytes : 4 * options.mean_payload_bytes + 64;
}

}  // namespace

Mutator::Mutator(const GeneratorOptions& options, int ranks)
    : options_(options),
      allowed_(WithImplied(options.features.allowed)),
      ranks_(ranks),
      choices_(options.seed, kMutatorStream, ranks + 1000 * static_cast<int>(options.theme)),
      generator_(options) {
  // Far from the numbers that a blind search takes.
  next_index_ = choices_.Below(INT64_MAX / 2);
}

const Case* Mutator::Read(std::string_view text, Parsed& cache) {
  if (text == cache.text) return cache.c ? &*cache.c : nullptr;
  cache.text = text;
  if (const auto known = encoded_.find(cache.text); known != encoded_.end()) {
    Decode(known->second, cache.c ? *cache.c : cache.c.emplace());
    return &*cache.c;
  }
  cache.c.reset();
  try {
    Case c = ParseCase(text, "input");
    if (!FirstMissing(c, options_.capabilities).empty()) return nullptr;
    if (encoded_.size() == kMostRemembered) encoded_.clear();
    Encode(c, encoded_[cache.text]);
    return &cache.c.emplace(std::move(c));
  } catch (const InputError&) {
    return nullptr;
  }
}

const Case* Mutator::Read(std::string_view text) {
  // Engines go on from the last mutant.
  if (!mutant_.text.empty() && text == mutant_.text) parent_ = std::exchange(mutant_, {});
  return Read(text, parent_);
}

std::string_view Mutator::Text() {
  if (mutant_.text.empty()) mutant_.text = PrintCase(mutant_.c.value());
  return mutant_.text;
}

bool Mutator::IsOfKind(const Case& c) const {
  const auto has = [&]<class Kind>(const Kind& /*tag*/) {
    return std::ranges::any_of(c.steps, [](const Step& step) { return std::holds_alternative<Kind>(step); });
  };
  const Theme theme = has(OneSided{})     ? Theme::kOneSided
                      : has(FileAccess{}) ? Theme::kFiles
                      : IsProgram(c)      ? Theme::kPrograms
                                          : Theme::kDatatypes;
  return c.ranks == ranks_ && !c.steps.empty() && theme == options_.theme && !has(Marker{});
}

bool Mutator::IsSelected(const Case& c) const {
  return allowed_.Includes(Features::All()) || allowed_.Includes(UsedFeatures(c));
}

bool Mutator::Adopts(const Case& c) const {
  return c.runs == 1 && IsOfKind(c) && IsSelected(c) && FirstMissing(c, options_.capabilities).empty() &&
         LargestSide(c) <= MostBytes(options_);
}

const Case& Mutator::Generated() {
  if (generated_uses_++ % kUsesOfGenerated == 0 || generated_.steps.empty())
    generator_.Generate(next_index_++, ranks_, generated_);
  return generated_;
}

void Mutator::Reweigh() {
  constexpr double kFading = 0.97, kPriorRewards = 3, kLeastFactor = 0.3, kMostFactor = 4;
  Record all{1, 1};
  for (Record& record : records_) {
    record = {record.mutants * kFading, record.rewards * kFading};
    all = {all.mutants + record.mutants, all.rewards + record.rewards};
  }
  for (size_t i = 0; i < kMutations.size(); ++i) {
    const Mutation& mutation = kMutations[i];
    const int usual = (options_.theme != Theme::kPrograms ? mutation.weight_for_datatypes : 0) +
                      (options_.theme != Theme::kDatatypes ? mutation.weight_for_programs : 0);
    const double expected = records_[i].mutants * all.rewards / all.mutants;
    const double factor = std::clamp((records_[i].rewards + kPriorRewards) / (expected + kPriorRewards),
                                     kLeastFactor, kMostFactor);
    // Engines offer a second case about every other time.
    weights_[i] = static_cast<int>(100 * factor * usual * (mutation.other == Mutation::kKept ? 2 : 1));
  }
}

size_t Mutator::DrawMutation(bool crossing) {
  const auto weight = [&](size_t i) {
    return kMutations[i].other == Mutation::kKept && !crossing ? 0 : weights_[i];
  };
  int total = 0;
  for (size_t i = 0; i < kMutations.size(); ++i) total += weight(i);
  size_t drawn = 0;
  for (int64_t left = choices_.Below(total); (left -= weight(drawn)) >= 0;) ++drawn;
  return drawn;
}

std::optional<Case> Mutator::Try(const Mutation& mutation, const Case& parent, const Case& other) {
  Mutant draft = mutation.make({parent, other, swarm_, choices_, options_.mean_payload_bytes});
  if (!draft || draft->steps.size() > kMostSteps) return std::nullopt;
  draft->max_bytes = MostBytes(options_);
  std::vector<Case> valid = Finish(*draft, 1);
  if (valid.empty()) return std::nullopt;
  Case& c = valid[0];
  if (!IsOfKind(c) || CostOf(c) > budget_ || LengthOf(c) > kMostLength || !IsCompact(c) ||
      !CommitsOnlySmallTypes(c, draft->max_bytes) || !FirstMissing(c, options_.capabilities).empty())
    return std::nullopt;
  return std::move(c);
}

const Case& Mutator::Mutate(std::string_view parent_text, std::string_view other_text,
                            std::span<const Traits> avoided) {
  if (mutants_ % kMutantsPerWeighing == 0) Reweigh();
  if (mutants_++ % kMutantsPerSwarm == 0) swarm_ = DrawSwarm(options_, ranks_, choices_);
  const Case* parent = Read(parent_text);
  if (parent != nullptr && !(IsOfKind(*parent) && LargestSide(*parent) <= MostBytes(options_)))
    parent = nullptr;
  const double usual = (options_.theme == Theme::kDatatypes ? kUsualCostOfDatatypes : kUsualCostOfPrograms) +
                       static_cast<double>(options_.mean_payload_bytes) / kBytesInCost;
  budget_ = usual * kMostTimesUsual / static_cast<double>(choices_.Between(1, kMostTimesUsual));
  for (int tries = 0; tries < kMostTries && !barren_; ++tries) {
    budget_ += usual / 2;
    const size_t drawn =
        parent == nullptr || tries >= kTriesOfParent ? kGenerate : DrawMutation(!other_text.empty());
    const Mutation& mutation = kMutations[drawn];
    const Case* const other = mutation.other == Mutation::kKept        ? Read(other_text, other_)
                              : mutation.other == Mutation::kGenerated ? &Generated()
                                                                       : parent;
    if (other == nullptr || !IsOfKind(*other)) continue;
    std::optional<Case> c = Try(mutation, drawn == kGenerate ? *other : *parent, *other);
    if (c && tries < kTriesWithSteering) traits_.Steer(*c, avoided);
    if (c && tries < kTriesWithinSelection && !IsSelected(*c)) continue;
    if (!c || c->steps.empty() || (parent != nullptr && *c == *parent && tries < kTriesOfParent)) continue;
    ++records_[mutation_ = drawn].mutants;
    mutant_ = {"", std::move(c)};
    return *mutant_.c;
  }
  barren_ = true;
  mutant_ = {"", Case{.ranks = ranks_, .types = TypeTable()}};
  return *mutant_.c;
}

}  // namespace mpifuzz
