#include "src/tape/type_book.h"

#include <algorithm>

namespace mpifuzz {
namespace {

// That of a predefined type never goes.
constexpr int64_t kManyHolders = INT64_MAX / 2;

}  // namespace

TypeBook::TypeBook(const mpifuzz_library& library, Journal& journal) : library_(library), journal_(journal) {
  const auto name = [&](int64_t handle, int32_t type) {
    entries_.try_emplace(handle, Entry{type, true, kManyHolders});
  };
  name(library.null_type, kUnknownType);
  for (int leaf = 0; leaf < library.leaf_count; ++leaf) name(library.leaves[leaf], leaf);
  name(library.packed, Index(TypeId::kBYTE));
  name(library.lb, kLowerMarker);
  name(library.ub, kUpperMarker);
}

TypeBook::Entry TypeBook::Of(int64_t handle) const {
  const auto found = entries_.find(handle);
  return found == entries_.end() ? Entry() : found->second;
}

int64_t TypeBook::Spelled(Meaning meaning, int64_t value) const {
  if (meaning == Meaning::kOrder) return value == library_.order_fortran ? kOrderFortran : kOrderC;
  if (meaning == Meaning::kDarg) return value == library_.default_darg ? kDefaultDarg : value;
  if (meaning != Meaning::kDistribution) return value;
  return value == library_.distribute_block    ? kDistributeBlock
         : value == library_.distribute_cyclic ? kDistributeCyclic
                                               : kDistributeNone;
}

std::pair<TypeBook::Entry, intptr_t> TypeBook::Describe(const CallWords& call) {
  const Constructor constructor = call.shape.constructor;
  const bool child_is_first = constructor == Constructor::kResized, large = call.shape.large;
  int place = child_is_first ? 1 : 0;
  int64_t length = 0;
  words_ = {static_cast<int>(constructor), large ? 1 : 0};
  for (const Parameter& parameter : InfoOf(constructor).parameters) {
    const int bytes = parameter.width == Width::kInt || (parameter.width == Width::kCount && !large) ? 4 : 8;
    const intptr_t word = call[place++];
    if (parameter.meaning == Meaning::kLength) {
      // Any more would not fit the journal.
      length = std::clamp<int64_t>(CallWords::Narrowed(word, bytes), 0, kMostJournalBytes / 8);
      continue;
    }
    words_.push_back(parameter.IsList() ? length : 1);
    if (!parameter.IsList()) words_.push_back(Spelled(parameter.meaning, CallWords::Narrowed(word, bytes)));
    for (int64_t i = 0; parameter.IsList() && i < length; ++i)
      words_.push_back(Spelled(parameter.meaning, CallWords::Item(word, i, bytes)));
  }
  const intptr_t old = call[child_is_first ? 0 : place++];
  const Entry child = Of(CallWords::Narrowed(old, call.handle_bytes()));
  const size_t first_child = words_.size();
  if (constructor != Constructor::kStruct) words_.push_back(child.type);
  for (int64_t i = 0; constructor == Constructor::kStruct && i < length; ++i)
    words_.push_back(Of(CallWords::Item(old, i, call.handle_bytes())).type);
  const int32_t type = journal_.AddType(words_);
  if (type == kLeafCount + std::ssize(children_))
    children_.emplace_back(words_.begin() + static_cast<ptrdiff_t>(first_child), words_.end());
  return {{type, constructor == Constructor::kDup && child.committed}, call[place]};
}

// Where the model has not these very numbers, it has a type of the same size.
std::pair<TypeBook::Entry, intptr_t> TypeBook::DescribeF90(const CallWords& call) const {
  const bool has_precision = call.shape.f90 != F90Kind::kInteger;
  const auto number = [&](int place) {
    const auto value = static_cast<int>(call[place]);
    return value == library_.undefined ? -1 : value;
  };
  const int precision = has_precision ? number(0) : -1, range = number(has_precision ? 1 : 0);
  Entry entry{.holders = kManyHolders};
  for (int leaf = 0; leaf < kLeafCount; ++leaf) {
    const Leaf& one = kLeaves[leaf];
    if (one.f90 != call.shape.f90 || one.precision < precision || one.range < range) continue;
    if (entry.type == kUnknownType || one.bytes < kLeaves[entry.type].bytes ||
        (one.precision == precision && one.range == range))
      entry.type = leaf;
  }
  return {entry, call[has_precision ? 2 : 1]};
}

void TypeBook::Bind(int64_t handle, const Entry& entry) {
  ++edition_;
  // A library may give a predefined handle for an f90 type.
  if (Entry& bound = entries_[handle]; bound.holders < kManyHolders / 2) bound = entry;
}

void TypeBook::BindContents(const CallWords& call) {
  const int32_t type = Of(call.Handle('t')).type;
  if (type < kLeafCount) return;
  const intptr_t handles = call[call.shape.large ? 8 : 6];
  const std::vector<int32_t>& children = children_[type - kLeafCount];
  for (size_t i = 0; i < children.size(); ++i) {
    // Whether a new handle is committed is the library's choice.
    const auto [entry, is_new] = entries_.try_emplace(
        CallWords::Item(handles, static_cast<int64_t>(i), call.handle_bytes()), Entry{children[i]});
    entry->second.holders += is_new ? 0 : 1;
  }
  ++edition_;
}

void TypeBook::Commit(int64_t handle) {
  ++edition_;
  if (const auto found = entries_.find(handle); found != entries_.end()) found->second.committed = true;
}

void TypeBook::Free(int64_t handle) {
  ++edition_;
  if (const auto found = entries_.find(handle); found != entries_.end() && --found->second.holders == 0)
    entries_.erase(found);
}

}  // namespace mpifuzz
