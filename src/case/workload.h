// How much memory and work a step takes, and the order in which steps run.
#pragma once

#include <vector>

#include "src/case/case.h"
#include "src/case/groups.h"

namespace mpifuzz {

// Upper bounds, in floating point since a case that is not valid yet may overflow anything else.
struct Workload {
  double memory_bytes = 0;    // Of all ranks together.
  double largest_buffer = 0;  // Bytes.
  double moved_bytes = 0;     // Over all rounds, gaps included.
  double calls = 0;           // Roughly, of all ranks together.
};

// The options must break no rule.
Workload WorkloadOf(const TypeTable& types, const Messages& step, const Groups& groups);
Workload WorkloadOf(const TypeTable& types, const Collective& step, const Groups& groups);
Workload WorkloadOf(const TypeTable& types, const OneSided& step, const Groups& groups);
Workload WorkloadOf(const TypeTable& types, const FileAccess& step, const Groups& groups);
// Of a step that the case has, or could have.
Workload WorkloadOf(const Case& c, const Step& step);

// Of a valid case, with the memory of its hungriest step.
Workload WorkloadOf(const Case& c);

// The bytes that the object for a piece covers, relative to the address given to MPI, which they include.
// The piece must be within the limits.
Bounds BoundsOfObject(const TypeTable& types, const Piece& piece);

// The distance between objects that each hold any one of the layouts, and where in one the address lies.
struct Slot {
  int64_t stride, origin;
};
Slot SlotFor(const TypeTable& types, std::span<const Piece> layouts);

// By step, how often `repeat` makes it run.
std::vector<int64_t> RepetitionsOf(const Case& c);

// The numbers of the steps, with repeats written out.
std::vector<int> RunningOrder(const Case& c);

// Adds a `complete` wherever requests would be left pending, as they may be once steps are dropped.
void CompletePending(std::vector<Step>& steps);

}  // namespace mpifuzz
