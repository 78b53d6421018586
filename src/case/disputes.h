// Where a case relies on an extent that libraries disagree about.
#pragma once

#include <vector>

#include "src/case/case.h"

namespace mpifuzz {

// Whether the extent of child `i` decides where the node's data lies.
bool UsesExtentOf(const Node& node, size_t i);

struct AssumedExtent {
  TypeId type;
  int step;  // The first that relies on it.
};

// The case says nothing about a library that gives one of these another extent than the model's.
// Children come before their parents.
std::vector<AssumedExtent> AssumedExtents(const Case& c);

}  // namespace mpifuzz
