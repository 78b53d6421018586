#include "src/generate/file_steps.h"

#include "src/case/file_layout.h"
#include "src/case/file_rules.h"
#include "src/case/validate.h"
#include "src/generate/layout_maker.h"
#include "src/generate/view_maker.h"

namespace mpifuzz {
namespace {

class FileStepMaker {
 public:
  FileStepMaker(const Swarm& swarm, Choices& choices, Case& c, OperationMaker& maker)
      : swarm_(swarm),
        choices_(choices),
        types_(c.types),
        maker_(maker),
        comm_(maker.PickIntracomm()),
        views_(swarm, choices, c.types),
        record_{{{views_.etype(), 1}}, 1, types_.ShapeOf(views_.etype()).bytes} {
    for (const Group& group : comm_.groups.groups) members_ = std::max(members_, group.size());
  }

  void AddSteps(std::vector<FileAccess>& steps) {
    const Views views = views_.Draw(members_);
    for (int64_t left = choices_.Between(2, 4); left > 0; --left) {
      FileAccess step{.etype = views_.etype()};
      step.comm = comm_.comm;
      DrawCalls(step);
      DrawPlaces(views, step);
      DrawHints(step);
      maker_.DrawCommon(step, comm_.groups);
      step.large &= swarm_.has.c_file_calls;
      step.completion.ignore_status |= choices_.OneIn(6);
      if (!BrokenViewRule(types_, step, comm_.groups).empty()) continue;
      DrawSize(step);
      steps.push_back(std::move(step));
    }
  }

 private:
  void Option(bool wanted, FileAccess& step, auto change) { Try(wanted, step, comm_.groups, change); }

  void DrawCalls(FileAccess& step) {
    step.verb = AnyOf<FileVerb>(choices_);
    step.collective = choices_.Percent(60);
    step.pointer =
        choices_.OneIn(6) ? FilePointer::kShared : choices_.Of({FilePointer::kNone, FilePointer::kOwn});
    Option(choices_.OneIn(2), step, [&](FileAccess& s) { s.call = AnyOf<FileCall>(choices_); });
    Option(maker_.Fancy(), step, [&](FileAccess& s) { s.seek = AnyOf<Whence>(choices_); });
    Option(choices_.OneIn(2), step, [&](FileAccess& s) { s.open = AnyOf<Opening>(choices_); });
    Option(choices_.OneIn(3), step, [&](FileAccess& s) { s.ask = AnyOf<FileQuestion>(choices_); });
    step.atomic = maker_.Fancy() && choices_.OneIn(2);
    step.second_view = maker_.Fancy();
  }

  Piece DrawMemory(int64_t etypes, bool may_overlap) {
    if (views_.etype() == TypeId::kBYTE && etypes > 0 && choices_.OneIn(2)) return maker_.PickLayouts()[0];
    const auto depth = static_cast<int>(choices_.OneIn(3) ? 0 : choices_.Between(0, swarm_.max_depth));
    const Copies copies = LayoutMaker(swarm_, choices_, types_, record_).Make(etypes, depth, may_overlap);
    const Piece piece{copies.count,
                      copies.type,
                      {},
                      swarm_.Awkward(Feature::kMisaligned, 4, choices_) ? choices_.Between(1, 15) : 0};
    const std::optional<Bounds> object = ObjectBounds(types_, piece);
    const bool fits = object && object->Extent() <= 8 * BytesOf(types_, piece) + 1024 &&
                      types_.ShapeOf(piece.type).bounds_agreed &&
                      (may_overlap || !Overlaps(types_, piece.type, piece.count));
    return fits ? piece : Piece{etypes, views_.etype()};
  }

  // Programs mostly access whole filetypes, and libraries are at their weakest where an access ends inside
  // one.
  int64_t DrawEtypes(TypeId filetype, bool whole) {
    const int64_t in_tile = types_.ShapeOf(filetype).bytes / record_.bytes;
    if (in_tile == 0 || swarm_.Awkward(Feature::kEmpty, 8, choices_)) return 0;
    if (whole) return in_tile * choices_.Of({1, 1, 2, 3});
    return choices_.Between(
        1, choices_.OneIn(2) ? 3 * in_tile : 2 * swarm_.mean_payload_bytes / record_.bytes + 1);
  }

  void DrawPlaces(const Views& views, FileAccess& step) {
    const bool shared = step.pointer == FilePointer::kShared, whole = choices_.OneIn(3);
    for (const TypeId filetype : views.filetypes) step.Filetypes().push_back({1, filetype});
    if (shared) step.Filetypes().resize(1);
    const bool may_overlap = !step.Reads() && swarm_.Awkward(Feature::kOverlap, 4, choices_);
    const int layouts = step.Filetypes().size() > 1 ? static_cast<int>(step.Filetypes().size())
                                                    : std::min(members_, choices_.Of({1, 2, 3}));
    for (int i = 0; i < layouts; ++i)
      step.InMemory().push_back(
          DrawMemory(DrawEtypes(Operation::LayoutOf(step.Filetypes(), i).type, whole), may_overlap));
    step.overlay = !shared && members_ > 1 && (views.interlock || (step.Reads() && choices_.OneIn(2)));
    step.reversed = !shared && !step.overlay && maker_.Fancy();
    step.displacements = views.displacements;
    if (choices_.OneIn(2)) {
      const int64_t start = choices_.OneIn(12)
                                ? (int64_t{1} << choices_.Of({31, 32, 33})) - choices_.Below(64)
                                : choices_.Of<int64_t>({1, 4, 8, 100, 4096, choices_.Below(5000)});
      step.displacements.resize(std::max<size_t>(step.displacements.size(), 1));
      for (int64_t& displacement : step.displacements) displacement += start;
    }
    const int64_t in_tile = types_.ShapeOf(step.Filetypes()[0].type).bytes / record_.bytes;
    for (int64_t left = choices_.Of({0, 0, 1, 1, 2}); left > 0; --left)
      step.offsets.push_back(whole ? in_tile * choices_.Below(3) : choices_.Below(3 * in_tile + 2));
    if (step.Filetypes().size() == 1 && choices_.OneIn(30))
      step.offsets = {(int64_t{1} << choices_.Of({31, 32})) / choices_.Of<int64_t>({1, record_.bytes}) -
                      choices_.Below(4)};
  }

  // Small buffers make a small file take the library's loops many times.
  void DrawHints(FileAccess& step) {
    const auto size = [&] {
      return choices_.Between(1, choices_.Of<int64_t>({16, 100, 2 * swarm_.mean_payload_bytes}));
    };
    if (step.collective) {
      step.cb_buffer_size = choices_.OneIn(2) ? size() : 0;
      step.cb_nodes = choices_.OneIn(2) ? choices_.Between(1, members_) : 0;
      step.buffering = choices_.Of(
          {Toggle::kAutomatic, Toggle::kAutomatic, Toggle::kEnable, Toggle::kEnable, Toggle::kDisable});
    }
    if (choices_.OneIn(3)) step.sieving = AnyOf<Toggle>(choices_);
    if (choices_.OneIn(3)) step.sieve_size = size();
    Option(maker_.Fancy() && choices_.OneIn(2), step, [](FileAccess& s) { s.no_indep_rw = true; });
  }

  void DrawSize(FileAccess& step) {
    const FileLayout layout = LayoutOfFile(types_, step, members_);
    const int64_t span = layout.size_after - layout.base, grain = types_.ShapeOf(step.etype).Extent();
    if (choices_.OneIn(4)) {
      // Mostly between etypes.
      const int64_t cut =
          choices_.OneIn(4) ? choices_.Between(1, span + 1) : grain * choices_.Between(1, span / grain + 1);
      Option(true, step, [=](FileAccess& s) { s.cut = cut; });
    } else {
      Option(choices_.OneIn(2), step, [&](FileAccess& s) {
        s.tail = choices_.OneIn(30) ? choices_.Between(1, 9 << 20) : choices_.Of({1, 8, 100, 5000});
      });
    }
  }

  const Swarm& swarm_;
  Choices& choices_;
  TypeTable& types_;
  OperationMaker& maker_;
  const DrawnComm& comm_;
  ViewMaker views_;
  const Record record_;  // Of one etype.
  int members_ = 1;      // Of the largest group.
};

}  // namespace

std::vector<FileAccess> DrawFileAccesses(const Swarm& swarm, Choices& choices, Case& c,
                                         OperationMaker& maker) {
  std::vector<FileAccess> steps;
  FileStepMaker step_maker(swarm, choices, c, maker);
  for (int64_t views = choices.Between(1, 2); views > 0; --views) step_maker.AddSteps(steps);
  return steps;
}

}  // namespace mpifuzz
