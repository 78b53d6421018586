// Edits of a step's options and pieces, and of the settings of the whole case.
#include <algorithm>

#include "src/case/capabilities.h"
#include "src/case/validate.h"
#include "src/reduce/reducers.h"

namespace mpifuzz {
namespace {

// Tries every other value of each option.
bool ChangeOptions(const Case& c, size_t step, const Offer& offer) {
  bool taken = false;
  ForEachField(c.steps[step], [&]<class Field>(std::string_view name, const Field& field) {
    if constexpr (Option<Field>) {
      for (size_t i = 0; i < NamesOf(field).size() && !taken; ++i) {
        const auto value = static_cast<Field>(i);
        taken = value != field && offer([&](Draft& d) {
                  ForEachField(d.steps[step], [&]<class Other>(std::string_view other, Other& target) {
                    if constexpr (std::is_same_v<Other, Field>) target = other == name ? value : target;
                  });
                });
      }
    }
  });
  return taken;
}

// Many failures need only that a type is built, or committed.
bool ReplaceBySimplerStep(const Case& c, size_t step, const Offer& offer) {
  bool taken = false;
  const auto* query = std::get_if<Query>(&c.steps[step]);
  ForEachType(c.steps[step], [&](TypeId type) {
    std::vector<Step> simpler = {Lifetime{.type = type}, Query{.type = type}};
    if (query != nullptr) {
      for (const Question verb :
           {Question::kSize, Question::kExtent, Question::kTrueExtent, Question::kEnvelope}) {
        for (const Form form : {Form::kInt, query->form})
          simpler.emplace_back(Query{.verb = verb, .type = type, .form = form});
      }
    } else if (c.ranks == 1) {
      for (const int64_t elements : {int64_t{1}, c.types.ShapeOf(type).elements}) {
        simpler.emplace_back(Query{.verb = Question::kSetElements, .type = type, .elements = elements});
      }
    }
    if (!IsLeaf(type) && c.types.NodeOf(type).constructor == Constructor::kPart) {
      const TypeId whole = c.types.NodeOf(type).children[0];
      for (const Form form : {Form::kInt, Form::kC})
        simpler.emplace_back(Query{.verb = Question::kContents, .type = whole, .form = form});
    }
    for (const Step& other : simpler) taken = taken || offer([&](Draft& d) { d.steps[step] = other; });
  });
  // A status that a real message filled is better evidence than one set by hand.
  if (taken || query == nullptr || query->verb != Question::kSetElements) return taken;
  const Side into{.pieces = {{.count = query->elements / c.types.ShapeOf(query->type).elements + 1,
                              .type = query->type}}};
  return query->elements <= 4096 && ObjectBounds(c.types, into.pieces[0]) && offer([&](Draft& d) {
           const Side from = PlainSide(c.types, into, query->elements, d);
           d.steps[step] = Transfer{.verb = Carrier::kSend,
                                    .from = from,
                                    .into = into,
                                    .get_count = Asked::kInt,
                                    .get_elements = Asked::kInt};
         });
}

// The pieces one after the other.
Node InOneObject(const TypeTable& types, const std::vector<Piece>& pieces) {
  Node node{.constructor = Constructor::kStruct};
  int64_t end = 0;
  for (const Piece& piece : pieces) {
    const Bounds object = ObjectBounds(types, piece).value_or(Bounds{});
    node.blocklengths.push_back(piece.count);
    node.displacements.push_back(end - object.lower);
    node.children.push_back(piece.type);
    end += (object.Extent() + 15) / 16 * 16;
  }
  return node;
}

bool EditSide(const Case& c, size_t step, Side Transfer::* side, Side Transfer::* other, const Offer& offer) {
  const auto& transfer = std::get<Transfer>(c.steps[step]);
  const auto edit = [&](auto change) {
    return offer([&](Draft& d) { change(d.TransferAt(step).*side, d); });
  };
  const bool replaced = !(transfer.*other).pieces.empty() && edit([&](Side& s, Draft& d) {
    const bool packed = s.packed;
    s = PlainSide(c.types, transfer.*other, kMaxMagnitude, d);
    s.packed = packed;
  });
  if (replaced) return true;
  const std::vector<Piece>& pieces = (transfer.*side).pieces;
  if ((transfer.*side).join != Join::kNone && edit([&](Side& s, Draft& d) {
        s = {.pieces = {{.type = d.Add(InOneObject(c.types, pieces))}}, .packed = s.packed};
      }))
    return true;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const Piece& piece = pieces[i];
    if (pieces.size() > 1 && edit([&](Side& s, Draft&) { s = {.pieces = {piece}, .packed = s.packed}; }))
      return true;
    if (edit([&](Side& s, Draft&) { s.pieces.erase(s.pieces.begin() + i); })) return true;
    if (piece.storage != Storage::kHeap &&
        edit([&](Side& s, Draft&) { s.pieces[i].storage = Storage::kHeap; }))
      return true;
    if (piece.shift_bytes != 0 && edit([&](Side& s, Draft&) { s.pieces[i].shift_bytes = 0; })) return true;
    if (piece.count > 1 && !IsLeaf(piece.type) && edit([&](Side& s, Draft& d) {
          s.pieces[i].type = d.Add({.count = piece.count, .children = {piece.type}});
          s.pieces[i].count = 1;
        })) {
      return true;
    }
  }
  return false;
}

bool EditTransfer(const Case& c, size_t step, const Offer& offer) {
  const auto& t = std::get<Transfer>(c.steps[step]);
  // The boldest edit first: where each success kills the ranks, few large steps are much faster than many
  // small.
  const std::vector<bool> used = UsedTypes(c);
  for (int leaf = 0; leaf < kLeafCount; ++leaf) {
    const Side one{.pieces = {{.type = TypeId{leaf}}}};
    if (used[leaf] &&
        offer([&](Draft& d) { d.steps[step] = Transfer{.verb = t.verb, .from = one, .into = one}; }))
      return true;
  }
  for (const Carrier carrier : {Carrier::kPack, Carrier::kSend, Carrier::kExternal32}) {
    const Transfer plain{
        .verb = carrier, .from = {t.from.pieces, t.from.join}, .into = {t.into.pieces, t.into.join}};
    if (plain != t && offer([&](Draft& d) { d.steps[step] = plain; })) return true;
  }
  return offer([&](Draft& d) { std::swap(d.TransferAt(step).from, d.TransferAt(step).into); }) ||
         EditSide(c, step, &Transfer::into, &Transfer::from, offer) ||
         EditSide(c, step, &Transfer::from, &Transfer::into, offer);
}

}  // namespace

bool EditSteps(const Case& c, const Offer& offer) {
  for (const int ranks : {1, 2, 3, 4, 5, c.ranks / 2, c.ranks - c.ranks / 4, c.ranks - 1}) {
    const bool fewer = ranks > 0 && (ranks < c.ranks || (ranks == 2 && c.ranks == 2));
    if (fewer && offer([=](Draft& d) { d.SetRanks(ranks); })) return true;
  }
  for (int i = 0; i < static_cast<int>(c.types.reading()); ++i) {
    if (offer([=](Draft& d) { d.reading = static_cast<Reading>(i); })) return true;
  }
  for (size_t step = 0; step < c.steps.size(); ++step) {
    if (ReplaceBySimplerStep(c, step, offer)) return true;
    if (std::holds_alternative<Transfer>(c.steps[step]) && EditTransfer(c, step, offer)) return true;
    if (ChangeOptions(c, step, offer)) return true;
  }
  return false;
}

}  // namespace mpifuzz
