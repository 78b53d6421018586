// Searches around a case, knowing only whether a candidate still fails.
#pragma once

#include <functional>
#include <unordered_set>

#include "src/case/case.h"

namespace mpifuzz {

using CasePredicate = std::function<bool(const Case&)>;
using TriedCases = std::unordered_set<size_t>;  // Their hashes.

// `still_fails` sees only valid cases, each once and each cheaper than the best so far; the last one that it
// accepts is the result. `give_up` is asked between candidates. Those in `tried` are left out, and the others
// added.
Case Minimize(Case c, const CasePredicate& still_fails, const std::function<bool()>& give_up,
              TriedCases& tried);

// Visits the valid cases that are one edit away, until `visit` returns true.
void ForEachNeighbor(const Case& c, const CasePredicate& visit);

}  // namespace mpifuzz
