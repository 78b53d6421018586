#include "src/case/file_layout.h"

namespace mpifuzz {
namespace {

constexpr int64_t kLongestCheckedHead = 4096, kCheckedBeforeAccess = 64;

int64_t NumberOf(const Numbers& list, int member) { return list.empty() ? 0 : list[member % list.size()]; }

// With a shared pointer all members have the first one's view, and take turns in it.
std::vector<FileShare> SharesOf(const TypeTable& types, const FileAccess& step, int members) {
  const bool shared = step.pointer == FilePointer::kShared;
  std::vector<FileShare> shares;
  int64_t all_bytes = 0;
  for (int member = 0; member < members; ++member) {
    const int view = shared ? 0 : member;
    const TypeId filetype = Operation::LayoutOf(step.Filetypes(), view).type;
    const bool is_empty = types.ShapeOf(filetype).bytes == 0;
    const int64_t bytes = BytesOf(types, Operation::LayoutOf(step.InMemory(), member)),
                  first = is_empty ? 0 : NumberOf(step.offsets, view) * types.ShapeOf(step.etype).bytes;
    shares.push_back(
        {filetype, NumberOf(step.displacements, view), {first + (shared ? all_bytes : 0), bytes}, bytes});
    all_bytes += bytes;
  }
  for (FileShare& share : shares) share.advance = shared ? all_bytes : share.advance;
  return shares;
}

}  // namespace

int64_t FileShare::PlaceOf(const TypeTable& types, int64_t byte) const {
  int64_t place = displacement;
  ForEachRun(types, filetype, {byte, 1}, [&](const Run& run) { place += run.offset_bytes; });
  return place;
}

int64_t FileShare::BytesBefore(const TypeTable& types, int64_t place) const {
  const Shape& shape = types.ShapeOf(filetype);
  if (shape.bytes == 0) return 0;
  const int64_t tiles = std::max<int64_t>(place - displacement - shape.bounds.lower, 0) / shape.Extent(),
                rest = place - displacement - tiles * shape.Extent();
  int64_t bytes = tiles * shape.bytes;
  for (const Run& run : types.RunsOf(filetype))
    bytes += std::clamp<int64_t>(rest - run.offset_bytes, 0, run.bytes);
  return bytes;
}

FileLayout LayoutOfFile(const TypeTable& types, const FileAccess& step, int members) {
  FileLayout layout{SharesOf(types, step, members)};
  const bool apart = !step.overlay && step.pointer != FilePointer::kShared;
  int64_t begin = INT64_MAX, end = 0;
  for (int turn = 0; turn < members; ++turn) {
    FileShare& share = layout.shares[step.reversed ? members - 1 - turn : turn];
    if (apart) share.displacement = std::max(share.displacement, end);
    const Stretch last = share.InRound(step.rounds - 1);
    if (last.bytes == 0) continue;
    begin = std::min(begin, share.PlaceOf(types, share.first_round.first));
    end = std::max(end, share.PlaceOf(types, last.first + last.bytes - 1) + 1);
  }
  layout.base = end > 0 && begin > kLongestCheckedHead ? begin - kCheckedBeforeAccess : 0;
  // A file is made by writing to it, so it has a byte beyond its base.
  const int64_t least = layout.base == 0 ? 0 : layout.base + 1;
  layout.size_before = step.open == Opening::kCreate ? 0 : std::max(end + step.tail - step.cut, least);
  layout.size_after = step.Reads() ? layout.size_before : std::max(layout.size_before, end);
  return layout;
}

}  // namespace mpifuzz
