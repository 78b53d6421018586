#include "src/case/capabilities.h"

namespace mpifuzz {

std::vector<bool> UsedTypes(const Case& c) {
  std::vector<bool> used(c.types.end());
  for (const Step& step : c.steps) ForEachType(step, [&](TypeId id) { used[Index(id)] = true; });
  MarkDescendants(c.types, used);
  return used;
}

Capabilities NeedsOf(const Case& c) {
  Capabilities needs;
  const std::vector<bool> used = UsedTypes(c);
  for (int i = 0; i < c.types.end(); ++i) {
    if (!used[i]) continue;
    if (i < kLeafCount) {
      needs.leaves.set(i);
    } else {
      needs.c_calls |= c.types.NodeOf(TypeId{i}).large;
    }
  }
  const auto note = [&](Form form) {
    needs.x_calls |= form == Form::kX;
    needs.c_calls |= form == Form::kC;
  };
  for (const Step& step : c.steps) {
    if (const auto* query = std::get_if<Query>(&step)) {
      note(query->form);
      needs.x_calls |= query->verb == Question::kSetElements && query->form == Form::kC;
    }
    if (const Operation* operation = OperationOf(step)) needs.c_calls |= operation->large;
    if (const auto* messages = std::get_if<Messages>(&step)) {
      needs.isendrecv |= messages->send == Sending::kIsendrecv || messages->send == Sending::kIreplace;
      needs.partitioned |= messages->Partitioned();
    }
    if (const auto* collective = std::get_if<Collective>(&step)) {
      needs.persistent_collectives |= collective->style == Style::kPersistent;
    }
    if (const auto* access = std::get_if<FileAccess>(&step)) {
      needs.files = true;
      needs.c_file_calls |= access->large;
    }
    needs.threads |= IsMark(step, Mark::kThread);
    if (const auto* transfer = std::get_if<Transfer>(&step)) {
      needs.c_calls |= transfer->large;
      for (const Asked asked : {transfer->get_count, transfer->get_elements}) {
        if (asked != Asked::kNo) note(FormOf(asked));
      }
    }
  }
  return needs;
}

std::string FirstMissing(const Case& c, const Capabilities& available) {
  const Capabilities needs = NeedsOf(c);
  if (needs.c_calls && !available.c_calls) return "the large-count (_c) calls";
  if (needs.x_calls && !available.x_calls) return "the _x calls";
  if (needs.isendrecv && !available.isendrecv) return "MPI_Isendrecv";
  if (needs.partitioned && !available.partitioned) return "partitioned communication";
  if (needs.persistent_collectives && !available.persistent_collectives) return "persistent collectives";
  if (needs.files && !available.files) return "MPI-IO in a folder that all ranks see";
  if (needs.c_file_calls && !available.c_file_calls) return "the large-count (_c) calls of MPI-IO";
  if (needs.threads && !available.threads) return "MPI_THREAD_MULTIPLE";
  for (int i = 0; i < kLeafCount; ++i) {
    if (needs.leaves[i] && !available.leaves[i]) return std::string(LeafOf(TypeId{i}).name);
  }
  return "";
}

}  // namespace mpifuzz
