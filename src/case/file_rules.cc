#include "src/case/file_rules.h"

#include "src/case/file_layout.h"

namespace mpifuzz {
namespace {

using Rule = std::string_view;

constexpr int64_t kMaxFileBytes = int64_t{64} << 20;
constexpr double kMaxFilePlace = 0x1p42;

// Markers count as displacements, so none may lie among the data.
bool Encloses(const Shape& shape) {
  return shape.Extent() >= 0 && (shape.bytes == 0 || (shape.bounds.lower <= shape.true_bounds.lower &&
                                                      shape.true_bounds.upper <= shape.bounds.upper));
}

Rule CheckOrder(const TypeTable& types, TypeId type) {
  const Shape& shape = types.ShapeOf(type);
  if (shape.bytes > kMaxFileBytes) return "a type that is moved is limited to 64 MiB";
  if (!shape.bounds_agreed) return "libraries differ on the extent of this type; wrap it in resized";
  if (shape.needs_valid_values) return "files take no booleans or long doubles";
  const auto out_of_order = [](const Run& a, const Run& b) {
    return a.offset_bytes + a.bytes > b.offset_bytes;
  };
  const std::span<const Run> runs = types.RunsOf(type);
  return shape.bounds.lower >= 0 && Encloses(shape) &&
                 std::ranges::adjacent_find(runs, out_of_order) == runs.end()
             ? ""
             : "the displacements of an etype or a filetype, markers included, must be 0 or more and rise, "
               "with no overlap (MPI 4.1, 14.1.1 and 14.3)";
}

bool IsMadeOf(const TypeTable& types, TypeId filetype, TypeId etype) {
  std::vector<bool> reached(types.end());
  reached[Index(filetype)] = true;
  for (int i = Index(filetype); i >= 0; --i) {
    const TypeId type{i};
    if (!reached[i] || type == etype) continue;
    if (IsLeaf(type) || types.NodeOf(type).constructor == Constructor::kPart) return false;
    for (const TypeId child : types.NodeOf(type).children) reached[Index(child)] = true;
  }
  return true;
}

bool HasWholeHoles(const TypeTable& types, TypeId filetype, const Shape& etype) {
  const Bounds bounds = types.ShapeOf(filetype).bounds;
  const int64_t unit = etype.Extent();
  if (bounds.lower % unit != 0 || bounds.upper % unit != 0) return false;
  int64_t next = 0;  // Where the next etype starts, in the run at hand.
  for (const Run& run : types.RunsOf(filetype)) {
    for (; next < run.bytes; next += etype.bytes == unit ? run.bytes : etype.bytes) {
      if ((run.offset_bytes + next - etype.true_bounds.lower) % unit != 0) return false;
    }
    next = (next - run.bytes) % etype.bytes;
  }
  return true;
}

Rule CheckMemory(const TypeTable& types, const Piece& piece, TypeId etype) {
  if (types.ShapeOf(piece.type).needs_valid_values) return "files take no booleans or long doubles";
  const int64_t bytes = BytesOf(types, piece), unit = types.ShapeOf(etype).bytes;
  if (etype == TypeId::kBYTE) return "";
  Signature held, of_etypes;
  AppendSignature(types, piece.type, piece.count, held);
  AppendSignature(types, etype, bytes / unit, of_etypes);
  return held == of_etypes ? ""
                           : "the signature in memory must be that of a whole number of etypes, unless the "
                             "etype is MPI_BYTE (MPI 4.1, 14.4.1 and 14.6.5)";
}

// Whether offsets in the file can be computed at all.
bool IsWithinReach(const TypeTable& types, const FileAccess& step, int members) {
  double etypes = 0, bytes = 0;
  for (const int64_t offset : step.offsets) etypes = std::max(etypes, static_cast<double>(offset));
  for (const Piece& piece : step.InMemory())
    bytes = std::max(bytes, static_cast<double>(BytesOf(types, piece)));
  const double data = etypes * static_cast<double>(types.ShapeOf(step.etype).bytes) +
                      bytes * static_cast<double>(step.rounds * members);
  return std::ranges::all_of(step.Filetypes(), [&](const Piece& piece) {
    const Shape& shape = types.ShapeOf(piece.type);
    return shape.bytes == 0 ||
           (data / static_cast<double>(shape.bytes) + 1) * static_cast<double>(shape.bounds.upper) <=
               kMaxFilePlace;
  });
}

bool WritesMeet(const TypeTable& types, const FileAccess& step, const FileLayout& layout) {
  std::vector<Bounds> written;
  for (const FileShare& share : layout.shares) {
    const Stretch all{share.first_round.first, share.advance * step.rounds};
    ForEachRun(types, share.filetype, all, [&](const Run& run) {
      const int64_t start = share.displacement + run.offset_bytes;
      written.push_back({start, start + run.bytes});
    });
  }
  std::ranges::sort(written, {}, &Bounds::lower);
  return std::ranges::adjacent_find(written, [](Bounds a, Bounds b) { return a.upper > b.lower; }) !=
         written.end();
}

Rule CheckGroup(const TypeTable& types, const FileAccess& step, int members) {
  const bool shared = step.pointer == FilePointer::kShared;
  for (int member = 0; member < members; ++member) {
    if (BytesOf(types, Operation::LayoutOf(step.InMemory(), member)) > 0 &&
        BytesOf(types, Operation::LayoutOf(step.Filetypes(), shared ? 0 : member)) == 0)
      return "no data can pass through a filetype that has none (MPI 4.1, 14.1.1)";
  }
  if (!IsWithinReach(types, step, members)) return "a view is limited to the first 4 TiB of a file";
  const FileLayout layout = LayoutOfFile(types, step, members);
  if (layout.size_after + step.cut - layout.base > kMaxFileBytes)
    return "what a step accesses of a file must lie within 64 MiB";
  return step.overlay && !step.Reads() && WritesMeet(types, step, layout)
             ? "two members write the same byte of the file, which leaves it undefined (MPI 4.1, 14.6.1)"
             : "";
}

}  // namespace

Rule BrokenEtypeRule(const TypeTable& types, TypeId etype) {
  const Shape& shape = types.ShapeOf(etype);
  if (shape.bytes == 0 || shape.bounds.lower != 0) return "an etype needs data, and a lower bound of 0";
  return CheckOrder(types, etype);
}

Rule BrokenFiletypeRule(const TypeTable& types, TypeId filetype, TypeId etype) {
  if (!IsMadeOf(types, filetype, etype))
    return "a filetype must be made of its etype alone (MPI 4.1, 14.1.1)";
  const Shape& shape = types.ShapeOf(filetype);
  // An empty one has no extent to agree on.
  if (shape.bytes == 0 && !shape.markers) return "";
  if (const Rule rule = CheckOrder(types, filetype); !rule.empty()) return rule;
  return HasWholeHoles(types, filetype, types.ShapeOf(etype))
             ? ""
             : "every hole in a filetype must be a multiple of the etype's extent (MPI 4.1, 14.3)";
}

Rule BrokenViewRule(const TypeTable& types, const FileAccess& step, const Groups& groups) {
  Rule rule = BrokenEtypeRule(types, step.etype);
  for (const Piece& piece : step.Filetypes()) {
    if (piece != Piece{1, piece.type}) return "a filetype repeats without end, and takes no count or shift";
    if (rule.empty()) rule = BrokenFiletypeRule(types, piece.type, step.etype);
  }
  for (const Piece& piece : step.InMemory())
    rule = rule.empty() ? CheckMemory(types, piece, step.etype) : rule;
  for (const Group& group : groups.groups) rule = rule.empty() ? CheckGroup(types, step, group.size()) : rule;
  return rule;
}

}  // namespace mpifuzz
