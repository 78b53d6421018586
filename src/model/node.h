// One call of a datatype constructor, and the table that describes every constructor's arguments.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "src/model/leaf.h"

namespace mpifuzz {

// Simplest first: the minimizer moves towards the top.
enum class Constructor : uint8_t {
  kContiguous,
  kVector,
  kHvector,
  kIndexedBlock,
  kHindexedBlock,
  kIndexed,
  kHindexed,
  kStruct,
  kResized,
  kDup,
  kSubarray,
  kDarray,
  kPart,  // The handle that MPI_Type_get_contents returns for one child of another type.
};
constexpr int kConstructorCount = static_cast<int>(Constructor::kPart) + 1;

enum Order : uint8_t { kOrderC, kOrderFortran };
enum Distribution : uint8_t { kDistributeNone, kDistributeBlock, kDistributeCyclic };
constexpr int64_t kDefaultDarg = -1;

using Numbers = std::vector<int64_t>;

// A constructor uses only the fields that its Parameters name.
struct Node {
  Constructor constructor = Constructor::kContiguous;
  bool large = false;  // The _c form.
  int64_t count = 0, blocklength = 0, stride = 0, lb = 0, extent = 0;
  int64_t order = kOrderC, processes = 0, rank = 0, index = 0;
  Numbers blocklengths, displacements, sizes, subsizes, starts, distribs, dargs, psizes;
  std::vector<TypeId> children;  // One, except in a struct.

  bool operator==(const Node&) const = default;
};

// The C type of an argument. The _c forms turn kCount and kAddress into MPI_Count.
enum class Width : uint8_t { kInt, kCount, kAddress };

// How an argument's numbers are spelled.
enum class Meaning : uint8_t { kNumber, kLength, kOrder, kDistribution, kDarg };

// One numeric argument: a scalar, a list, or (Meaning::kLength) the length of `list`.
struct Parameter {
  std::string_view name;
  Width width;
  int64_t Node::* scalar = nullptr;
  Numbers Node::* list = nullptr;
  Meaning meaning = Meaning::kNumber;

  bool IsList() const { return list != nullptr && meaning != Meaning::kLength; }

  // Empty for a length, which is not stored.
  template <class N>
  auto ValuesIn(N& node) const {
    using Span = decltype(std::span(&(node.*scalar), 1));
    return scalar ? Span(&(node.*scalar), 1) : IsList() ? Span(node.*list) : Span();
  }
};

struct ConstructorInfo {
  std::string_view name;
  std::span<const Parameter> parameters;  // In the order of the C binding; the old types follow them.
  bool has_large_form = true;
};

const ConstructorInfo& InfoOf(Constructor constructor);

// Whether the constructor makes another handle of its child, with the same type map.
constexpr bool IsAlias(Constructor constructor) {
  return constructor == Constructor::kDup || constructor == Constructor::kPart;
}

// Whether strides and displacements count extents of the child, not bytes.
constexpr bool CountsExtents(Constructor constructor) {
  return constructor == Constructor::kVector || constructor == Constructor::kIndexedBlock ||
         constructor == Constructor::kIndexed;
}

constexpr bool IsArray(Constructor constructor) {
  return constructor == Constructor::kSubarray || constructor == Constructor::kDarray;
}

// The rule of the standard that the arguments break, or "" if none.
std::string_view BrokenArgumentRule(const Node& node);

}  // namespace mpifuzz
