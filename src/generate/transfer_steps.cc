#include "src/generate/transfer_steps.h"

#include <algorithm>
#include <numeric>

#include "src/case/validate.h"
#include "src/generate/forms.h"
#include "src/generate/layout_maker.h"
#include "src/model/entries.h"

namespace mpifuzz {
namespace {

constexpr size_t kMostLayouts = 16;

// Copies of one type that hold the start of the signature.
struct Layout {
  TypeId type;
  int64_t count;
  int64_t atoms_per_copy;
  bool overlaps;
  bool fits_fixed_storage;
};

class TransferMaker {
 public:
  TransferMaker(const Swarm& swarm, Choices& choices, Case& c)
      : swarm_(swarm),
        choices_(choices),
        case_(c),
        record_(DrawRecord(swarm, choices, c.types, swarm.mean_payload_bytes)),
        maker_(swarm, choices, c.types, record_) {
    for (const auto& [feature, carrier] : {std::pair(Feature::kPack, Carrier::kPack),
                                           {Feature::kSend, Carrier::kSend},
                                           {Feature::kExternal32, Carrier::kExternal32}}) {
      if (swarm.Has(feature)) carriers_.push_back(carrier);
    }
  }

  void Run() {
    const int64_t atoms = DrawRecords(swarm_, choices_, record_) * record_.atoms;
    DrawLayouts(atoms);
    if (writable_.empty()) return;
    // Building types costs more than a small transfer, so small ones are many.
    const int64_t mean = swarm_.mean_payload_bytes, pairs = std::ssize(readable_) * std::ssize(writable_);
    const int64_t transfers = std::min<int64_t>(2 * pairs, mean <= 2048 ? 32 : mean < (48 << 10) ? 12 : 4);
    case_.steps.reserve(transfers + 4);
    for (int64_t i = 0; i < transfers; ++i) AddTransfer();
  }

 private:
  bool Awkward(Feature feature, int one_in) { return swarm_.Awkward(feature, one_in, choices_); }

  void DrawLayouts(int64_t atoms) {
    for (int64_t i = choices_.Between(2, swarm_.mean_payload_bytes < (48 << 10) ? 4 : 2); i > 0; --i) {
      const bool may_overlap = Awkward(Feature::kOverlap, 2);
      Keep(maker_.Make(atoms, DrawDepth(), may_overlap), atoms, readable_);
    }
    // The library has to build these anyway, so they cost little more than their commit.
    std::vector<TypeId> outermost(readable_.size());
    std::ranges::transform(readable_, outermost.begin(), &Layout::type);
    for (const Copies& level : maker_.InnerLevels(atoms, outermost)) {
      if (readable_.size() < kMostLayouts) Keep(level, atoms, readable_);
    }
    // The plain layout exposes a mistake that two derived ones would share.
    Keep(maker_.Make(atoms, 0, false), atoms, readable_);
    std::ranges::copy_if(readable_, std::back_inserter(writable_),
                         [](const Layout& l) { return !l.overlaps; });
    if (atoms > 1 && record_.atoms > 1 && swarm_.Has(Feature::kSend) && choices_.OneIn(2)) {
      const int64_t fewer = choices_.Between(1, atoms - 1);
      Keep(maker_.Make(fewer, static_cast<int>(choices_.Below(2)), false), fewer, cut_short_);
    }
  }

  int DrawDepth() {
    const bool deep = swarm_.Has(Feature::kDeep) && choices_.OneIn(4);
    return static_cast<int>(deep ? swarm_.max_depth : choices_.Between(1, std::min(swarm_.max_depth, 8)));
  }

  void Keep(Copies copies, int64_t atoms, std::vector<Layout>& layouts) const {
    const std::optional<Bounds> object =
        ObjectBounds(case_.types, {.count = copies.count, .type = copies.type});
    // A buffer that is nearly all gap costs time and shows nothing more.
    const int64_t bytes = copies.count * case_.types.ShapeOf(copies.type).bytes;
    if (!object || object->Extent() > std::min(12 * bytes + 4096, kMaxSpanBytes / 8)) return;
    const bool overlaps = Overlaps(case_.types, copies.type, copies.count);
    layouts.push_back({copies.type, copies.count, atoms == 0 ? 0 : atoms / copies.count, overlaps,
                       object->Extent() + 16 <= kMaxFixedStorageBytes});
  }

  Piece DrawPiece(const Layout& layout, int64_t count, bool joined) {
    Piece piece{.count = count, .type = layout.type};
    if (joined && layout.fits_fixed_storage)
      piece.storage = choices_.Of({Storage::kHeap, Storage::kStack, Storage::kStatic});
    if (Awkward(Feature::kMisaligned, 4)) piece.shift_bytes = choices_.Between(1, 15);
    return piece;
  }

  // `side.packed` is set. Spreads `count` copies over one object or several.
  void Fill(Side& side, const Transfer& transfer, const Layout& layout, int64_t count) {
    const bool joined = Awkward(Feature::kBottom, 3);
    if (!joined && !(transfer.Packs(side) && choices_.OneIn(4))) {
      side.pieces = {DrawPiece(layout, count, false)};
      return;
    }
    for (int64_t more = choices_.Between(joined ? 0 : 1, 2); more > 0; --more) {
      const int64_t taken = choices_.Between(0, count);
      side.pieces.push_back(DrawPiece(layout, taken, joined));
      count -= taken;
    }
    // The last piece may have another layout.
    const Layout& other = choices_.From(writable_);
    const int64_t atoms = count * layout.atoms_per_copy;
    const bool switches = other.atoms_per_copy > 0 && atoms % other.atoms_per_copy == 0 &&
                          layout.atoms_per_copy % record_.atoms == 0;
    side.pieces.push_back(switches ? DrawPiece(other, atoms / other.atoms_per_copy, joined)
                                   : DrawPiece(layout, count, joined));
    if (!joined) return;
    const auto has_few_entries = [&](const Piece& p) {
      const Shape& shape = case_.types.ShapeOf(p.type);
      return !shape.has_pairs && shape.elements <= kMaxEntriesOfType && p.count <= 1000;
    };
    if (choices_.OneIn(5) && std::ranges::all_of(side.pieces, has_few_entries)) {
      side.join = Join::kEntries;
      return;
    }
    const Piece& first = side.pieces[0];
    const bool one_type =
        std::ranges::all_of(side.pieces, [&](const Piece& p) { return p.type == first.type; });
    const bool one_count =
        std::ranges::all_of(side.pieces, [&](const Piece& p) { return p.count == first.count; });
    side.join = !one_type || choices_.OneIn(2)   ? Join::kStruct
                : one_count && choices_.OneIn(2) ? Join::kHindexedBlock
                                                 : Join::kHindexed;
  }

  void DrawMessageOptions(Transfer& transfer) {
    // With one mode, messages stream one way; with several, the ranks take turns.
    transfer.sender = swarm_.modes.size() == 1 && case_.ranks == 2 ? 0 : choices_.Below(case_.ranks);
    if (case_.ranks > 1)
      transfer.receiver = (transfer.sender + choices_.Between(1, case_.ranks - 1)) % case_.ranks;
    transfer.mode = swarm_.exchanges && case_.ranks > 1 ? Mode::kExchange : choices_.From(swarm_.modes);
    transfer.comm_self = case_.ranks == 1 && choices_.OneIn(4);
    const bool may_split = record_.members.size() > 1 && swarm_.mean_payload_bytes > 2048;
    transfer.from.packed = Awkward(Feature::kPack, may_split ? 5 : 12);
    transfer.into.packed = Awkward(Feature::kPack, 12);
    if (transfer.into.packed) return;
    if (Awkward(Feature::kStatus, 2)) transfer.get_count = AskedIn(DrawForm(swarm_, choices_, false));
    if (Awkward(Feature::kStatus, 2)) transfer.get_elements = AskedIn(DrawForm(swarm_, choices_, true));
  }

  void AddTransfer() {
    Transfer transfer{.verb = case_.ranks > 1 && swarm_.Has(Feature::kSend) ? Carrier::kSend
                                                                            : choices_.From(carriers_)};
    transfer.large = Awkward(Feature::kLargeCount, 2);
    transfer.salt = choices_.Below(300);
    if (transfer.verb == Carrier::kSend) {
      DrawMessageOptions(transfer);
    } else {
      transfer.sender = transfer.receiver = choices_.Below(case_.ranks);
    }
    if (transfer.verb == Carrier::kExternal32 && choices_.OneIn(4))
      transfer.position = choices_.Between(1, 24);

    const bool exact = transfer.Packs(transfer.into);
    const bool cut_short = !exact && !cut_short_.empty() && choices_.OneIn(5);
    const Layout* from = &choices_.From(cut_short ? cut_short_ : readable_);
    if (from->overlaps && NeedsMadeValues(case_.types.ShapeOf(from->type), transfer.verb))
      from = &choices_.From(writable_);
    const Layout& into = choices_.From(writable_);
    int64_t sent = from->count, room = into.count;
    if (from->atoms_per_copy > 0 && choices_.OneIn(4)) {
      const int64_t step =
          exact ? std::lcm(from->atoms_per_copy, into.atoms_per_copy) / from->atoms_per_copy : 1;
      sent = step * choices_.Between(swarm_.Has(Feature::kEmpty) ? 0 : 1, from->count / step);
      const int64_t needed = (sent * from->atoms_per_copy + into.atoms_per_copy - 1) / into.atoms_per_copy;
      if (exact || choices_.OneIn(2)) room = needed;
    }
    Fill(transfer.from, transfer, *from, sent);
    Fill(transfer.into, transfer, into, room);
    case_.steps.emplace_back(std::move(transfer));
  }

  const Swarm& swarm_;
  Choices& choices_;
  Case& case_;
  Record record_;
  LayoutMaker maker_;
  std::vector<Carrier> carriers_;
  std::vector<Layout> readable_, writable_;  // Each holds the whole signature.
  std::vector<Layout> cut_short_;            // Ends anywhere, even inside a record.
};

}  // namespace

void AddTransfers(const Swarm& swarm, Choices& choices, Case& c) { TransferMaker(swarm, choices, c).Run(); }

}  // namespace mpifuzz
