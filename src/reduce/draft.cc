#include "src/reduce/draft.h"

#include <algorithm>
#include <array>
#include <optional>

#include "src/case/validate.h"
#include "src/case/workload.h"
#include "src/model/entries.h"

namespace mpifuzz {
namespace {

// A struct of more is no simpler than whatever it would replace.
constexpr size_t kMaxPlainMembers = 1024;
constexpr size_t kMostEtypesTried = 4;

// Numbers the types in the order of first use, so that equal programs have equal text.
class Assembler {
 public:
  explicit Assembler(const Draft& draft) : draft_(draft), ids_(draft.nodes.size()) {}

  std::optional<Case> Run() && {
    Case c{draft_.ranks, TypeTable(draft_.reading), draft_.steps, draft_.setup, draft_.runs};
    CompletePending(c.steps);
    for (Step& step : c.steps) ForEachType(step, [&](TypeId& id) { id = Place(id, c.types); });
    return refused_ ? std::nullopt : std::optional(std::move(c));
  }

 private:
  TypeId Place(TypeId id, TypeTable& types) {
    if (IsLeaf(id)) return id;
    std::optional<TypeId>& placed = ids_[Index(id) - kLeafCount];
    if (placed) return *placed;
    Node node = draft_.nodes[Index(id) - kLeafCount];
    for (TypeId& child : node.children) child = Place(child, types);
    const TypeTable::Added added = types.Add(std::move(node));
    refused_ |= !added;
    return placed.emplace(added.id);
  }

  const Draft& draft_;
  std::vector<std::optional<TypeId>> ids_;
  bool refused_ = false;
};

bool Movable(const TypeTable& types, const Side& side) {
  return std::ranges::all_of(
      side.pieces, [&](const Piece& piece) { return piece.count >= 0 && ObjectBounds(types, piece); });
}

int64_t ElementsOf(const TypeTable& types, const Side& side) {
  int64_t elements = 0;
  for (const Piece& piece : side.pieces) elements += piece.count * types.ShapeOf(piece.type).elements;
  return elements;
}

void Recount(const TypeTable& types, const Side& like, Side& side, bool round_up) {
  const int64_t unit = types.ShapeOf(side.pieces[0].type).bytes;
  if (side.pieces.size() == 1 && unit > 0)
    side.pieces[0].count = (BytesOf(types, like) + (round_up ? unit - 1 : 0)) / unit;
}

using Repair = void (*)(const TypeTable&, Transfer&, Draft&);
constexpr std::array<Repair, 7> kRepairs = {
    [](const TypeTable& types, Transfer& t, Draft&) { Recount(types, t.from, t.into, true); },
    [](const TypeTable& types, Transfer& t, Draft&) { Recount(types, t.into, t.from, false); },
    [](const TypeTable& types, Transfer& t, Draft& d) {
      t.into = PlainSide(types, t.from, kMaxMagnitude, d);
    },
    [](const TypeTable& types, Transfer& t, Draft& d) {
      t.from = PlainSide(types, t.into, kMaxMagnitude, d);
    },
    [](const TypeTable& types, Transfer& t, Draft& d) {
      t.from = PlainSide(types, t.into, ElementsOf(types, t.from), d);
    },
    [](const TypeTable&, Transfer& t, Draft&) { t.into.pieces = t.from.pieces; },
    [](const TypeTable&, Transfer& t, Draft&) { t.from.pieces = t.into.pieces; },
};

// In these, `keep` gives whether it has enough.
void RepairTransfer(const Case& c, size_t step, const Transfer& transfer, const auto& keep) {
  if (transfer.from.pieces.empty() || transfer.into.pieces.empty()) return;
  for (const Repair repair : kRepairs) {
    Draft repaired(c);
    Transfer& fitted = repaired.TransferAt(step);
    repair(c.types, fitted, repaired);
    fitted.from.packed = transfer.from.packed;
    fitted.into.packed = transfer.into.packed;
    if (keep(repaired)) return;
  }
}

// Makes all the layouts follow one of them: in size, or by being its plain form.
void RepairLayouts(const Case& c, size_t step, const auto& keep) {
  bool enough = false;
  ForEachPiece(c.steps[step], [&](const Piece& model) {
    for (const bool plain : {false, true}) {
      if (enough || (plain && !Movable(c.types, {{model}}))) continue;
      Draft repaired(c);
      const Piece flat = plain ? PlainSide(c.types, {{model}}, kMaxMagnitude, repaired).pieces[0] : Piece{};
      ForEachPiece(repaired.steps[step], [&](Piece& piece) {
        const int64_t unit = c.types.ShapeOf(piece.type).bytes;
        if (piece != model)
          piece = plain ? flat : Piece{unit == 0 ? piece.count : BytesOf(c.types, model) / unit, piece.type};
      });
      enough = keep(repaired);
    }
  });
}

// Keeps the filetypes, and makes the rest fit them: first the etype, from the nearest to the simplest.
void RepairViews(const Case& c, size_t step, const FileAccess& access, const auto& keep) {
  std::vector<bool> parts(c.types.end());
  for (const Piece& piece : access.Filetypes()) parts[Index(piece.type)] = true;
  MarkDescendants(c.types, parts);
  std::vector<TypeId> etypes;
  for (int i = 0; i < c.types.end(); ++i) {
    if (parts[i] && c.types.ShapeOf(TypeId{i}).bytes > 0 && etypes.size() < kMostEtypesTried)
      etypes.insert(TypeId{i} == access.etype ? etypes.begin() : etypes.end(), TypeId{i});
  }
  for (const TypeId etype : etypes) {
    for (const bool plain : {false, true}) {
      Draft repaired(c);
      auto& fitted = std::get<FileAccess>(repaired.steps[step]);
      fitted.etype = etype;
      for (Piece& piece : fitted.Filetypes()) piece = {1, piece.type};
      const int64_t unit = c.types.ShapeOf(etype).bytes;
      for (Piece& piece : fitted.InMemory())
        piece = plain ? Piece{(BytesOf(c.types, piece) + unit - 1) / unit, etype} : piece;
      if (keep(repaired)) return;
    }
  }
}

}  // namespace

int64_t LargestSide(const Case& c) {
  int64_t largest = 0;
  for (const Step& step : c.steps) {
    if (OperationOf(step) != nullptr) {
      ForEachPiece(step, [&](const Piece& piece) {
        const __int128 bytes = __int128{piece.count} * c.types.ShapeOf(piece.type).bytes;
        largest = std::max(
            largest, bytes < 0 || bytes > kMaxProgramBytes ? kMaxMagnitude : static_cast<int64_t>(bytes));
      });
    }
    const auto* transfer = std::get_if<Transfer>(&step);
    if (transfer == nullptr) continue;
    for (const Side* side : {&transfer->from, &transfer->into}) {
      largest = std::max(largest, Movable(c.types, *side) ? BytesOf(c.types, *side) : kMaxMagnitude);
    }
  }
  return largest;
}

TypeId Draft::Add(Node node) {
  nodes.push_back(std::move(node));
  return TypeId{kLeafCount + static_cast<int>(nodes.size()) - 1};
}

void Draft::SetRanks(int fewer) {
  ranks = fewer;
  for (Step& step : steps) {
    std::visit(
        Overloaded{[&](Lifetime& lifetime) { lifetime.rank = std::min<int64_t>(lifetime.rank, ranks - 1); },
                   [&](Transfer& transfer) {
                     transfer.receiver = transfer.sender == transfer.receiver ? 0 : ranks - 1;
                     transfer.sender = 0;
                   },
                   [&](auto& other) {
                     if constexpr (requires { other.root; }) other.root %= ranks;
                   }},
        step);
  }
}

void Draft::Replace(TypeId from, TypeId to) {
  for (Node& node : nodes) std::ranges::replace(node.children, from, to);
  for (Step& step : steps) ForEachType(step, [&](TypeId& id) { id = id == from ? to : id; });
}

Side PlainSide(const TypeTable& types, const Side& like, int64_t max_elements, Draft& draft) {
  Signature signature;
  for (const Piece& piece : like.pieces) AppendSignature(types, piece.type, piece.count, signature);
  if (signature.size() > kMaxPlainMembers) return like;
  Node row{.constructor = Constructor::kStruct};
  int64_t at = 0;
  for (const SignatureRun& run : signature) {
    const Shape& leaf = types.ShapeOf(run.leaf);
    const int64_t count = std::min(run.bytes / leaf.bytes, max_elements / leaf.elements);
    if (count == 0) break;
    at += -at & (leaf.alignment - 1);
    row.blocklengths.push_back(count);
    row.displacements.push_back(at);
    row.children.push_back(run.leaf);
    at += count * leaf.Extent();
    max_elements -= count * leaf.elements;
  }
  if (row.children.empty()) return {.pieces = {{.count = 0, .type = TypeId::kCHAR}}};
  if (row.children.size() == 1) return {.pieces = {{.count = row.blocklengths[0], .type = row.children[0]}}};
  return {.pieces = {{.type = draft.Add(std::move(row))}}};
}

std::vector<Case> Finish(const Draft& draft, size_t most) {
  std::vector<Case> cases;
  std::optional<Case> c = Assembler(draft).Run();
  if (!c || LargestSide(*c) > draft.max_bytes) return cases;
  const std::optional<BrokenRule> broken = Validate(*c);
  if (!broken) {
    cases.push_back(std::move(*c));
    return cases;
  }
  const Step& step = c->steps[broken->step];
  const auto keep = [&](const Draft& repaired) {
    if (repaired.steps[broken->step] == step) return false;
    std::optional<Case> result = Assembler(repaired).Run();
    if (result && !Validate(*result) && !std::ranges::contains(cases, *result))
      cases.push_back(std::move(*result));
    return cases.size() == most;
  };
  if (const auto* transfer = std::get_if<Transfer>(&step)) RepairTransfer(*c, broken->step, *transfer, keep);
  if (!broken->of_data) return cases;
  const auto* access = std::get_if<FileAccess>(&step);
  if (access != nullptr) {
    RepairViews(*c, broken->step, *access, keep);
  } else {
    RepairLayouts(*c, broken->step, keep);
  }
  return cases;
}

}  // namespace mpifuzz
