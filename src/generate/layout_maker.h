// Builds datatype trees for a given signature. Two trees of one signature are the two ends of a transfer.
#pragma once

#include <vector>

#include "src/generate/node_maker.h"

namespace mpifuzz {

// The signature is a record of atoms, repeated without end. An atom is a leaf or a ready-made type.
struct Record {
  std::vector<Copies> members;
  int64_t atoms = 0;
  int64_t bytes = 0;
};

// Draws a record of about `max_bytes` at most.
Record DrawRecord(const Swarm& swarm, Choices& choices, TypeTable& types, int64_t max_bytes);

// How many records make a payload of the size that the swarm wants.
int64_t DrawRecords(const Swarm& swarm, Choices& choices, const Record& record);

class LayoutMaker {
 public:
  LayoutMaker(const Swarm& swarm, Choices& choices, TypeTable& types, const Record& record, bool huge = false)
      : swarm_(swarm), choices_(choices), types_(types), record_(record), huge_(huge) {}

  // Copies of a type that together hold the first `atoms` atoms of the signature.
  Copies Make(int64_t atoms, int depth, bool may_overlap);
  // The same, with an extent that lets further copies follow. A strong tendency, not a promise.
  Copies MakeRepeatable(int64_t atoms, int depth);
  // The inner levels of what has been made so far, of which copies hold the same atoms.
  std::vector<Copies> InnerLevels(int64_t atoms, std::span<const TypeId> outermost) const;

 private:
  // A stretch of the signature.
  struct Slice {
    int64_t start, atoms;
  };
  struct Made {
    Slice slice;  // Of one copy.
    TypeId type;
    bool may_overlap;
  };

  Copies Layout(Slice slice, int depth);
  Copies Repeating(Slice slice, int depth);
  Copies Nest(Copies inner, Slice slice, int depth);
  Copies Interleave(Copies inner, bool outermost);
  TypeId Mixed(Slice slice, int depth);
  TypeId Split(Copies copies, Slice slice, int depth);
  TypeId Struct(std::vector<Copies> members);
  TypeId Decoded(TypeId type);
  TypeId Empty(int depth);
  TypeId Repeatable(TypeId type);
  Copies RunAt(int64_t position) const;

  // Gives kRefused if the model refuses the node, as it may for huge types.
  TypeId Add(Node node);
  NodeMaker Nodes() { return {swarm_, choices_, types_, may_overlap_, huge_}; }

  const Swarm& swarm_;
  Choices& choices_;
  TypeTable& types_;
  const Record& record_;
  bool huge_;
  bool may_overlap_ = false;
  std::vector<Made> made_;  // Subtrees that later layouts may share.
};

}  // namespace mpifuzz
