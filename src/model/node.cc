#include "src/model/node.h"

#include <algorithm>
#include <array>
#include <climits>

namespace mpifuzz {
namespace {

using enum Width;

constexpr Parameter Scalar(std::string_view name, Width width, int64_t Node::* field,
                           Meaning meaning = Meaning::kNumber) {
  return {name, width, field, nullptr, meaning};
}
constexpr Parameter List(std::string_view name, Width width, Numbers Node::* field,
                         Meaning meaning = Meaning::kNumber) {
  return {name, width, nullptr, field, meaning};
}

constexpr Parameter kRepeats = Scalar("count", kCount, &Node::count);
constexpr Parameter kBlocks = List("count", kCount, &Node::displacements, Meaning::kLength);
constexpr Parameter kDimensions = List("ndims", kInt, &Node::sizes, Meaning::kLength);
constexpr Parameter kBlocklength = Scalar("blocklength", kCount, &Node::blocklength);
constexpr Parameter kBlocklengths = List("blocklengths", kCount, &Node::blocklengths);
constexpr Parameter kInExtents = List("displacements", kCount, &Node::displacements);
constexpr Parameter kInBytes = List("displacements", kAddress, &Node::displacements);
constexpr Parameter kOrder = Scalar("order", kInt, &Node::order, Meaning::kOrder);

constexpr std::array kContiguous = {kRepeats};
constexpr std::array kVector = {kRepeats, kBlocklength, Scalar("stride", kCount, &Node::stride)};
constexpr std::array kHvector = {kRepeats, kBlocklength, Scalar("stride", kAddress, &Node::stride)};
constexpr std::array kIndexedBlock = {kBlocks, kBlocklength, kInExtents};
constexpr std::array kHindexedBlock = {kBlocks, kBlocklength, kInBytes};
constexpr std::array kIndexed = {kBlocks, kBlocklengths, kInExtents};
constexpr std::array kHindexed = {kBlocks, kBlocklengths, kInBytes};
constexpr std::array kResized = {Scalar("lb", kAddress, &Node::lb),
                                 Scalar("extent", kAddress, &Node::extent)};
constexpr std::array kSubarray = {kDimensions, List("sizes", kCount, &Node::sizes),
                                  List("subsizes", kCount, &Node::subsizes),
                                  List("starts", kCount, &Node::starts), kOrder};
constexpr std::array kDarray = {Scalar("size", kInt, &Node::processes),
                                Scalar("rank", kInt, &Node::rank),
                                kDimensions,
                                List("gsizes", kCount, &Node::sizes),
                                List("distribs", kInt, &Node::distribs, Meaning::kDistribution),
                                List("dargs", kInt, &Node::dargs, Meaning::kDarg),
                                List("psizes", kInt, &Node::psizes),
                                kOrder};
constexpr std::array kPart = {Scalar("index", kInt, &Node::index)};

constexpr std::array<ConstructorInfo, kConstructorCount> kConstructors = {{
    {"contiguous", kContiguous},
    {"vector", kVector},
    {"hvector", kHvector},
    {"indexed_block", kIndexedBlock},
    {"hindexed_block", kHindexedBlock},
    {"indexed", kIndexed},
    {"hindexed", kHindexed},
    {"struct", kHindexed},
    {"resized", kResized},
    {"dup", {}, false},
    {"subarray", kSubarray},
    {"darray", kDarray},
    {"part", kPart, false},
}};

std::string_view BrokenSubarrayRule(const Node& node) {
  for (size_t i = 0; i < node.sizes.size(); ++i) {
    if (node.subsizes[i] < 1 || node.subsizes[i] > node.sizes[i]) {
      return "each subsize must be between 1 and its size (MPI 4.1, 5.1.3)";
    }
    if (node.starts[i] < 0 || node.starts[i] > node.sizes[i] - node.subsizes[i]) {
      return "each start must be between 0 and size - subsize (MPI 4.1, 5.1.3)";
    }
  }
  return "";
}

std::string_view BrokenDarrayRule(const Node& node) {
  constexpr std::string_view kGridRule = "psizes must multiply to size (MPI 4.1, 5.1.4)";
  int64_t grid = 1;
  for (size_t i = 0; i < node.sizes.size(); ++i) {
    const int64_t darg = node.dargs[i], psize = node.psizes[i];
    if (node.sizes[i] < 1 || psize < 1 || (darg < 1 && darg != kDefaultDarg)) {
      return "gsizes, psizes and explicit dargs must be positive (MPI 4.1, 5.1.4)";
    }
    if (node.distribs[i] == kDistributeNone && psize != 1) {
      return "a dimension that is not distributed must have psize 1 (MPI 4.1, 5.1.4)";
    }
    if (node.distribs[i] == kDistributeBlock && darg != kDefaultDarg && darg * psize < node.sizes[i]) {
      return "a block distribution needs darg * psize >= gsize (MPI 4.1, 5.1.4)";
    }
    grid *= psize;
    if (grid > INT_MAX) return kGridRule;
  }
  if (grid != node.processes) return kGridRule;
  return node.rank < 0 || node.rank >= grid ? "rank must be between 0 and size - 1 (MPI 4.1, 5.1.4)" : "";
}

}  // namespace

const ConstructorInfo& InfoOf(Constructor constructor) {
  return kConstructors[static_cast<int>(constructor)];
}

std::string_view BrokenArgumentRule(const Node& node) {
  const ConstructorInfo& info = InfoOf(node.constructor);
  if (node.large && !info.has_large_form) return "this constructor has no _c form";
  const size_t length = IsArray(node.constructor) ? node.sizes.size() : node.displacements.size();
  if (node.children.size() != (node.constructor == Constructor::kStruct ? length : 1)) {
    return "a struct takes one type for each displacement, and any other constructor one type";
  }
  for (const Parameter& parameter : info.parameters) {
    const auto values = parameter.ValuesIn(node);
    if (parameter.IsList() && values.size() != length) return "the lists must have the same length";
    const bool is_int = parameter.width == kInt || (parameter.width == kCount && !node.large);
    if (is_int && std::ranges::any_of(values, [](int64_t v) { return v < INT_MIN || v > INT_MAX; })) {
      return "an int argument is out of range; the _c form takes larger counts";
    }
  }
  if (node.count < 0 || node.blocklength < 0 ||
      std::ranges::any_of(node.blocklengths, [](int64_t v) { return v < 0; })) {
    return "counts and block lengths must be 0 or more (MPI 4.1, 5.1)";
  }
  if (!IsArray(node.constructor)) return "";
  if (length == 0) return "an array needs at least one dimension (MPI 4.1, 5.1.3)";
  return node.constructor == Constructor::kSubarray ? BrokenSubarrayRule(node) : BrokenDarrayRule(node);
}

}  // namespace mpifuzz
