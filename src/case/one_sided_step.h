// The step of one-sided calls. docs/windows-and-files.md says what each field means.
#pragma once

#include "src/case/program_steps.h"

namespace mpifuzz {

enum class Access : uint8_t { kPut, kGet, kAccumulate, kGetAccumulate, kFetchAndOp, kCompareAndSwap };
constexpr auto NamesOf(Access /*tag*/) {
  return NameList("put", "get", "accumulate", "get_accumulate", "fetch_and_op", "compare_and_swap");
}

enum class Epoch : uint8_t { kFence, kPost, kLock, kExclusive, kLockAll };
constexpr auto NamesOf(Epoch /*tag*/) { return NameList("fence", "post", "lock", "exclusive", "lock_all"); }

enum class Flush : uint8_t { kNone, kTarget, kLocal, kAll, kLocalAll };
constexpr auto NamesOf(Flush /*tag*/) { return NameList("none", "target", "local", "all", "local_all"); }

// Who allocates what a window exposes.
enum class Memory : uint8_t { kOwn, kAllocMem, kAllocate, kShared };
constexpr auto NamesOf(Memory /*tag*/) { return NameList("own", "alloc_mem", "allocate", "shared"); }

// Each member accesses the window of the one `distance` further, so no two accesses conflict.
struct OneSided : Operation {
  Access verb{};
  int64_t distance = 0;
  Operator op{};
  bool replace = false, no_op = false;
  Epoch sync{};
  bool dynamic = false, request = false;
  Flush flush{};
  Memory memory{};
  Times unit{}, burst{};
  bool uneven_units = false;
  int64_t lead = 0;
  bool lone = false, null_target = false, keep_window = false, asserts = false, hints = false;

  bool Accumulates() const { return verb >= Access::kAccumulate; }
  bool Fetches() const { return verb >= Access::kGetAccumulate; }
  bool IsAtomic() const { return verb >= Access::kFetchAndOp; }
  bool Combines() const { return Accumulates() && !replace && !no_op && verb != Access::kCompareAndSwap; }
  bool Locks() const { return sync >= Epoch::kLock; }
  int64_t UnitOf(int member) const { return unit + (uneven_units ? member : 0); }

  static void Fields(auto& self, auto&& visit) {
    DataFields(self, visit);
    visit("distance", self.distance);
    visit("op", self.op);
    visit("replace", self.replace);
    visit("no_op", self.no_op);
    visit("sync", self.sync);
    visit("dynamic", self.dynamic);
    visit("request", self.request);
    visit("flush", self.flush);
    visit("memory", self.memory);
    visit("unit", self.unit);
    visit("uneven_units", self.uneven_units);
    visit("lead", self.lead);
    visit("burst", self.burst);
    visit("lone", self.lone);
    visit("null_target", self.null_target);
    visit("keep_window", self.keep_window);
    visit("asserts", self.asserts);
    visit("hints", self.hints);
    OtherFields(self, visit);
  }
  bool operator==(const OneSided&) const = default;
};

}  // namespace mpifuzz
