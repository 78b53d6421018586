// Mutations of the steps, which leave the types as they are.
#include <algorithm>
#include <numeric>
#include <utility>

#include "src/case/collectives.h"
#include "src/case/operation_rules.h"
#include "src/generate/comm_maker.h"
#include "src/mutate/mutation.h"

namespace mpifuzz {
namespace {

constexpr int kTriesOfOptions = 40;

template <class Field>
constexpr bool kIsNumber = std::is_same_v<Field, int64_t> || std::is_same_v<Field, Times>;

template <class Field>
void Redraw(Field& field, Choices& choices) {
  if constexpr (std::is_same_v<Field, bool>) {
    field = !field;
  } else if constexpr (Option<Field>) {
    field = static_cast<Field>(choices.Below(std::ssize(NamesOf(field))));
  } else {
    field = choices.OneIn(4) ? Field{}
                             : Field{choices.OneIn(12) ? choices.Of({17, 65, 130, 257})
                                                       : choices.Of({1, 2, 2, 3, 4, 5, 8})};
  }
}

// Changes the verb, or any field but the data and the communicator.
template <class Kind>
void RedrawOne(Kind& step, Choices& choices) {
  const auto for_each = [&](auto visit) {
    // Choices matter more than numbers, and the verb most.
    for (int i = NamesOf(step.verb).size() > 1 ? 3 : 0; i > 0; --i) visit(step.verb);
    Kind::Fields(step, [&]<class Field>(std::string_view name, Field& field) {
      if constexpr (Option<Field> || kIsNumber<Field>) {
        for (int i = name == "salt" ? 0 : name == "op" ? 12 : std::is_enum_v<Field> ? 3 : 1; i > 0; --i)
          visit(field);
      }
    });
  };
  int64_t fields = 0;
  for_each([&](auto& /*field*/) { ++fields; });
  int64_t left = choices.Below(fields);
  for_each([&](auto& field) {
    if (left-- == 0) Redraw(field, choices);
  });
}

// Clears what only a message takes.
void Fit(Transfer& step) {
  if (step.verb != Carrier::kExternal32) step.position = 0;
  if (step.verb == Carrier::kSend) return;
  step.receiver = step.sender;
  step.mode = {};
  step.from.packed = step.into.packed = false;
  step.get_count = step.get_elements = {};
}

// Clears what another collective took.
void Fit(Collective& step) {
  const GatheringInfo info = InfoOf(step.verb);
  if (!info.Rooted()) step.root = 0;
  if (!info.reduces) step.op = {};
  if (!info.Varies()) step.uneven = 0;
  if (!info.Varies() || info.reduces) step.gap = 0, step.reversed = false;
  if (info.reduces && !step.from.empty()) step.from = step.into = {step.into[0]};
}

// Clears what the call or its epoch does not take.
void Fit(OneSided& step) {
  if (!step.Accumulates()) step.replace = false;
  if (!step.Fetches() || step.replace) step.no_op = false;
  if (!step.Combines()) step.op = {};
  step.dynamic |= step.Locks() && step.memory == Memory::kOwn;
  if (!step.Locks()) step.request = false, step.flush = {};
  if (!step.request) step.completion = {};
}

void Fit(FileAccess& step) {
  if (step.call != FileCall::kNonblocking) step.completion = {.ignore_status = step.completion.ignore_status};
  if (step.pointer == FilePointer::kNone) step.seek = {};
  if (step.cut != 0) step.tail = 0;
}

void Fit(auto& /*step*/) {}

}  // namespace

Mutant ChangeOptions(const Material& m) {
  Draft draft(m.parent);
  const auto change = [&]<class Kind>(Kind& step) {
    Groups groups;
    if constexpr (std::is_base_of_v<Operation, Kind>) groups = GroupsOf(step.comm, draft.ranks);
    for (int tries = 0; tries < kTriesOfOptions; ++tries) {
      Kind changed = step;
      // Many options need another one.
      for (int i = m.choices.Of({1, 1, 2, 3}); i > 0; --i) RedrawOne(changed, m.choices);
      if constexpr (std::is_same_v<Kind, FileAccess>) {
        // The ends go with the verb.
        if (std::exchange(changed.verb, step.verb) != step.verb) changed.Reverse();
      }
      Fit(changed);
      if constexpr (std::is_base_of_v<Operation, Kind>) {
        if (!BrokenOptionRule(changed, groups).empty()) continue;
      }
      if (changed == step) continue;
      step = std::move(changed);
      return true;
    }
    return false;
  };
  Step& step = draft.steps[m.AnyStep(m.parent)];
  if (std::holds_alternative<Marker>(step) || !std::visit(change, step)) return std::nullopt;
  std::vector<Piece*> pieces;
  ForEachPiece(step, [&](Piece& piece) { pieces.push_back(&piece); });
  if (!pieces.empty() && m.swarm.Awkward(Feature::kMisaligned, 4, m.choices))
    m.choices.From(pieces)->shift_bytes = m.choices.Below(16);
  return draft;
}

// To beside a power of two, where protocols and algorithms change.
Mutant ChangeSize(const Material& m) {
  Draft draft(m.parent);
  Step& step = draft.steps[m.AnyStep(m.parent)];
  int64_t common = 0, bytes = 0;
  ForEachPiece(step, [&](const Piece& piece) {
    common = std::gcd(common, piece.count);
    bytes = std::max(bytes, BytesOf(m.parent.types, piece));
  });
  if (bytes == 0) return std::nullopt;
  const int64_t unit = bytes / common;
  // Large ones take hundreds of times as long.
  const int64_t most_bits = m.choices.OneIn(40) ? 20 : m.choices.OneIn(5) ? 17 : 12;
  const int64_t wanted = m.payload_bytes != 0
                             ? m.choices.Between(1, 2 * m.payload_bytes)
                             : (int64_t{1} << m.choices.Between(0, most_bits)) - m.choices.Of({0, 0, 64});
  const int64_t least = m.swarm.Awkward(Feature::kEmpty, 2, m.choices) ? 0 : 1;
  const int64_t units = std::max(least, wanted / unit + m.choices.Between(-1, 1));
  ForEachPiece(step, [&](Piece& piece) {
    piece.count = piece.count / common * units;
    piece.storage = units > common ? Storage::kHeap : piece.storage;
  });
  return draft;
}

Mutant ChangeComm(const Material& m) {
  Draft draft(m.parent);
  Step& step = draft.steps[m.AnyStep(m.parent)];
  Operation* const operation = OperationOf(step);
  if (operation == nullptr) return std::nullopt;
  const auto* collective = std::get_if<Collective>(&step);
  const bool with_topology = (collective != nullptr && InfoOf(collective->verb).neighbors) ||
                             m.swarm.Awkward(Feature::kTopology, 2, m.choices);
  operation->comm = DrawComm(m.swarm, m.choices, draft.ranks, with_topology, false).comm;
  operation->free_comm &= !operation->comm.empty();
  return draft;
}

}  // namespace mpifuzz
