#include "src/generate/query_steps.h"

#include <algorithm>
#include <climits>

#include "src/generate/forms.h"
#include "src/generate/layout_maker.h"

namespace mpifuzz {
namespace {

constexpr int kMaxTypesAsked = 24;

void AddTypes(const Swarm& swarm, Choices& choices, TypeTable& types, bool huge) {
  const Record record = DrawRecord(swarm, choices, types, 64);
  LayoutMaker maker(swarm, choices, types, record, huge);
  for (int64_t i = choices.Between(1, huge ? 8 : 3); i > 0; --i) {
    int64_t records = choices.Between(swarm.Has(Feature::kEmpty) ? 0 : 1, 12);
    if (huge) records *= choices.NearIntegerLimit() << choices.Of({0, 0, 1, 4, 12});
    const auto depth =
        static_cast<int>(choices.Between(1, std::min(swarm.max_depth, huge ? choices.Of({1, 3}) : 8)));
    maker.Make(records * record.atoms, depth, swarm.Has(Feature::kOverlap));
  }
}

void AskAboutBounds(const Swarm& swarm, Choices& choices, Case& c, TypeId type) {
  for (const Question question : {Question::kSize, Question::kExtent, Question::kTrueExtent}) {
    c.steps.emplace_back(Query{.verb = question, .type = type, .form = DrawForm(swarm, choices, true)});
  }
}

void Decode(const Swarm& swarm, Choices& choices, Case& c, TypeId type) {
  const TypeId original = c.types.Original(type);
  const bool large = !IsLeaf(original) && c.types.NodeOf(original).large;
  const Form form = large ? Form::kC : DrawForm(swarm, choices, false);
  c.steps.emplace_back(Query{.verb = Question::kEnvelope, .type = type, .form = form});
  if (IsLeaf(original) && LeafOf(original).f90 == F90Kind::kNone) return;
  const int64_t spare = choices.OneIn(4) ? choices.Between(1, 4) : 0;
  c.steps.emplace_back(Query{.verb = Question::kContents, .type = type, .form = form, .spare = spare});
}

void SetElements(const Swarm& swarm, Choices& choices, Case& c, TypeId type) {
  const Shape& shape = c.types.ShapeOf(type);
  if (shape.bytes == 0 || shape.bytes > (1 << 16) || shape.has_pairs || !choices.OneIn(3)) return;
  const Form form = DrawForm(swarm, choices, true);
  // A library may count the elements of a derived type one by one, which is slow but not wrong.
  int64_t copies = swarm.Has(Feature::kHuge) && IsLeaf(type) ? choices.NearIntegerLimit() : choices.Below(4);
  copies = std::min(copies, (form == Form::kInt ? INT_MAX : int64_t{1} << 44) / shape.elements - 1);
  const int64_t elements = copies * shape.elements + (choices.OneIn(3) ? choices.Below(shape.elements) : 0);
  c.steps.emplace_back(
      Query{.verb = Question::kSetElements, .type = type, .form = form, .elements = elements});
}

}  // namespace

void AddQueries(const Swarm& swarm, Choices& choices, Case& c) {
  const bool huge = swarm.Has(Feature::kHuge), bounds = huge || swarm.Has(Feature::kQuery);
  if (!bounds && !swarm.Has(Feature::kDecode) && !swarm.Has(Feature::kStatus)) return;
  if (huge || c.steps.empty()) AddTypes(swarm, choices, c.types, huge);
  const auto ask = [&](TypeId type) {
    if (bounds) AskAboutBounds(swarm, choices, c, type);
    if (swarm.Has(Feature::kDecode)) Decode(swarm, choices, c, type);
    if (swarm.Has(Feature::kStatus)) SetElements(swarm, choices, c, type);
  };
  const auto transfers = std::ssize(c.steps);
  if (choices.OneIn(8)) ask(choices.From(swarm.leaves));
  for (int i = std::max(kLeafCount, c.types.end() - kMaxTypesAsked); i < c.types.end(); ++i) ask(TypeId{i});
  // Answers must not depend on whether a type has been committed and used.
  if (choices.OneIn(2)) std::rotate(c.steps.begin(), c.steps.begin() + transfers, c.steps.end());
}

}  // namespace mpifuzz
