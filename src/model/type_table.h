// The datatypes of one case: a forest whose nodes refer only to earlier nodes.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "src/model/node.h"
#include "src/model/shape.h"

namespace mpifuzz {

constexpr int kMaxDepth = 256;

// Consecutive entries of one basic type.
struct Run {
  int64_t offset_bytes;
  int32_t bytes;
  uint8_t basic;   // Never a pair.
  uint8_t listed;  // The leaf that the program named: the pair, for a member of one.

  TypeId Basic() const { return TypeId{basic}; }
  TypeId Listed() const { return TypeId{listed}; }
};

// Not thread-safe even when const: runs are cached.
class TypeTable {
 public:
  explicit TypeTable(Reading reading = Reading::kStandard);

  struct Added {
    TypeId id{};
    std::string_view broken_rule;  // If not empty, nothing was added.

    explicit operator bool() const { return broken_rule.empty(); }
  };
  Added Add(Node node);

  // Forgets every derived type and keeps the memory.
  void Reset(Reading reading);

  Reading reading() const { return reading_; }
  int end() const { return static_cast<int>(shapes_.size()); }  // One past the last Index().
  std::span<const Node> nodes() const { return nodes_; }
  const Node& NodeOf(TypeId derived) const { return nodes_[Index(derived) - kLeafCount]; }
  const Shape& ShapeOf(TypeId id) const { return shapes_[Index(id)]; }
  Bounds BoundsUnder(TypeId id, Reading reading) const;

  // The type whose constructor MPI_Type_get_envelope must name: `id` itself unless it is a part.
  TypeId Original(TypeId id) const { return IsLeaf(id) ? id : originals_[Index(id) - kLeafCount]; }

  // The entries of one copy, in type-map order. For types of less than 2 GiB. Valid until the next Add.
  std::span<const Run> RunsOf(TypeId id) const;

  bool operator==(const TypeTable& other) const {
    return reading_ == other.reading_ && nodes_ == other.nodes_;
  }

 private:
  // By node; may be longer than nodes_. A copy starts empty, since runs can take megabytes and cases are
  // copied and kept by the hundred.
  struct RunCache : std::vector<std::vector<Run>> {
    RunCache() = default;
    RunCache(const RunCache& other) : vector(other.size()) {}
    RunCache(RunCache&&) = default;
    RunCache& operator=(const RunCache& other) { return *this = RunCache(other); }
    RunCache& operator=(RunCache&&) = default;
  };

  void Flatten(const Node& node, std::vector<Run>& runs) const;

  Reading reading_;
  std::vector<Node> nodes_;
  std::vector<TypeId> originals_;  // By node.
  std::vector<Shape> shapes_;
  mutable RunCache runs_;
};

// Marks, by Index(), every type that a marked type is made from.
void MarkDescendants(const TypeTable& types, std::vector<bool>& marked);

}  // namespace mpifuzz
