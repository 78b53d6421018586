#include "src/reduce/cost.h"

#include <bit>

#include "src/reduce/numbers.h"
#include "src/steer/step_traits.h"

namespace mpifuzz {
namespace {

constexpr int64_t kPerRank = 400, kPerType = 90, kPerConstructorRank = 8, kPerOption = 6, kPerNumber = 3,
                  kPerPiece = 20;
// More than any count, so that one end of a transfer becomes plain whenever it can.
constexpr int64_t kPerDerivedPiece = 70, kPerJoin = 250, kForPairs = 360;
// More than shrinking a number gains, so that shrinking does not wander into overlap or empty types.
constexpr int64_t kPerCondition = 30;

int64_t CostOfKind(const Step& step) {
  return std::visit(
      Overloaded{
          [](const Query& query) {
            return query.verb == Question::kSetElements ? 1000
                                                        : 2 * kPerOption * static_cast<int64_t>(query.verb);
          },
          [](const Lifetime& lifetime) { return 100 + 50 * static_cast<int64_t>(lifetime.verb); },
          [](const Transfer& transfer) { return 200 + kPerOption * static_cast<int64_t>(transfer.verb); },
          [](const Collective& collective) {
            return 250 + kPerOption * static_cast<int64_t>(collective.verb);
          },
          [](const OneSided& access) { return 400 + kPerOption * static_cast<int64_t>(access.verb); },
          [](const FileAccess& access) { return 500 + kPerOption * static_cast<int64_t>(access.verb); },
          [](const Messages& /*messages*/) { return int64_t{300}; },
          [](const auto& /*other*/) { return int64_t{100}; }},
      step);
}

}  // namespace

Cost CostOf(const Case& c) {
  Cost cost{.steps = std::ssize(c.steps),
            .structure = kPerRank * c.ranks + static_cast<int64_t>(c.types.reading())};
  const auto note_leaf = [&](TypeId id) { cost.leaves += IsLeaf(id) ? Index(id) : 0; };
  for (const Node& node : c.types.nodes()) {
    cost.structure += kPerType + kPerConstructorRank * static_cast<int64_t>(node.constructor) +
                      (node.large ? kPerOption : 0);
    for (const TypeId child : node.children) note_leaf(child);
  }
  for (const Step& step : c.steps) {
    cost.structure += CostOfKind(step);
    ForEachType(step, note_leaf);
    ForEachField(step, [&]<class Field>(std::string_view /*name*/, const Field& field) {
      if constexpr (std::is_same_v<Field, std::vector<Piece>>) {
        for (const Piece& piece : field) {
          cost.structure += kPerPiece + (IsLeaf(piece.type) ? 0 : kPerDerivedPiece) +
                            static_cast<int>(piece.storage) + piece.shift_bytes;
        }
      } else if constexpr (std::is_same_v<Field, Comm>) {
        for (const CommLevel& level : field)
          cost.structure += kPerType + kPerConstructorRank * static_cast<int64_t>(level.verb);
      } else if constexpr (Option<Field>) {
        cost.structure += kPerOption * static_cast<int64_t>(field);
        // A join is a struct in disguise, and must not look simpler than one.
        if constexpr (std::is_same_v<Field, Join>) cost.structure += field == Join::kNone ? 0 : kPerJoin;
      }
    });
  }
  ForEachNumber(c.types.nodes(), c.steps, [&](int64_t value, Meaning /*meaning*/) {
    const auto size = static_cast<uint64_t>(std::abs(value));
    cost.structure += kPerNumber + 2 * static_cast<int64_t>(std::bit_width(size)) + std::popcount(size) / 2 +
                      (value < 0 ? 1 : 0);
    cost.magnitudes += static_cast<double>(size);
  });
  Traits all;
  TraitFinder finder;
  for (const Traits& traits : finder.Of(c)) all |= traits;
  // A stride of 0 is the simplest overlap, and is charged as one.
  all.reset(Bit(Trait::kZeroStride));
  cost.structure += kPerCondition * static_cast<int64_t>((all & AwkwardTraits()).count());
  // Each level of leaf is worth a little, so that a simpler one may bring slightly larger numbers.
  cost.structure += 12 * static_cast<int64_t>((all & TraitsOfSort(Sort::kLeaf)).count());
  // A struct of the same members is better evidence than a pair type, which libraries treat in many ways.
  if (all[kFirstFamilyBit + static_cast<int>(Family::kPair)]) cost.structure += kForPairs;
  return cost;
}

}  // namespace mpifuzz
