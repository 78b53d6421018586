// A case taken apart for editing. Edits may be careless: Finish is the one strict gate.
#pragma once

#include <functional>
#include <vector>

#include "src/case/case.h"

namespace mpifuzz {

// The most bytes of data in one side of a transfer or in one layout; kMaxMagnitude if one cannot be moved at
// all.
int64_t LargestSide(const Case& c);

struct Draft {
  explicit Draft(const Case& c)
      : ranks(c.ranks),
        reading(c.types.reading()),
        nodes(c.types.nodes().begin(), c.types.nodes().end()),
        steps(c.steps),
        setup(c.setup),
        runs(c.runs),
        max_bytes(2 * LargestSide(c) + (16 << 10)) {}

  Node& NodeOf(TypeId id) { return nodes[Index(id) - kLeafCount]; }
  Transfer& TransferAt(size_t step) { return std::get<Transfer>(steps[step]); }
  TypeId Add(Node node);
  void SetRanks(int fewer);

  // Everywhere that `from` is named. `to` must not be made from it.
  void Replace(TypeId from, TypeId to);

  int ranks;
  Reading reading;
  std::vector<Node> nodes;  // In any order, but without cycles.
  std::vector<Step> steps;
  Setup setup;
  int64_t runs;
  int64_t max_bytes;  // Of one side. An edit of one count could otherwise make a case of gigabytes of runs.
};

// The valid cases that a draft stands for, without unused types: itself if it is valid, or else the ways
// of making the two ends of its transfers fit again, `most` at the most.
std::vector<Case> Finish(const Draft& draft, size_t most = SIZE_MAX);

// A side of leaves in one row, with the first `max_elements` of another side's signature.
Side PlainSide(const TypeTable& types, const Side& like, int64_t max_elements, Draft& draft);

using Edit = std::function<void(Draft&)>;

// A reducer offers edits of a case one at a time, until `offer` returns true. It returns whether it did.
using Offer = std::function<bool(const Edit&)>;
using Reducer = bool (*)(const Case&, const Offer&);

}  // namespace mpifuzz
