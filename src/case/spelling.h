// Words that the printer and the parser of the case format share.
#pragma once

#include <span>
#include <string_view>

#include "src/model/node.h"

namespace mpifuzz {

constexpr std::string_view kCaseHeader = "mpifuzz-case";
constexpr int kCaseFormatVersion = 1;

struct NamedNumber {
  std::string_view name;
  int64_t value;
};

inline std::span<const NamedNumber> NamedNumbersOf(Meaning meaning) {
  static constexpr NamedNumber kOrders[] = {{"c", kOrderC}, {"fortran", kOrderFortran}};
  static constexpr NamedNumber kDistributions[] = {
      {"none", kDistributeNone}, {"block", kDistributeBlock}, {"cyclic", kDistributeCyclic}};
  static constexpr NamedNumber kDargs[] = {{"default", kDefaultDarg}};
  switch (meaning) {
    case Meaning::kOrder:
      return kOrders;
    case Meaning::kDistribution:
      return kDistributions;
    case Meaning::kDarg:
      return kDargs;
    default:
      return {};
  }
}

inline std::string_view ChildrenKey(Constructor constructor) {
  return constructor == Constructor::kStruct ? "types" : "type";
}

}  // namespace mpifuzz
