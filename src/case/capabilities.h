// The optional parts of MPI: what a library has, and what a case needs.
#pragma once

#include <string>

#include "src/case/case.h"

namespace mpifuzz {

struct Capabilities {
  LeafSet leaves;
  bool x_calls = false;
  bool c_calls = false;
  bool isendrecv = false, partitioned = false, persistent_collectives = false;
  bool threads = false;  // MPI_THREAD_MULTIPLE, which only ranks that asked for it can deny.
  bool files = false, c_file_calls = false;

  static Capabilities All() { return {LeafSet().set(), true, true, true, true, true, true, true, true}; }
};

// By Index(): the types that the steps name, and those that they are made from.
std::vector<bool> UsedTypes(const Case& c);

Capabilities NeedsOf(const Case& c);

// Names something that the case needs and the library lacks, or gives "".
std::string FirstMissing(const Case& c, const Capabilities& available);

}  // namespace mpifuzz
