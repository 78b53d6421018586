#include "src/executor/user_functions.h"

#include <utility>

#include "src/case/program_rules.h"
#include "src/model/reduction.h"

namespace mpifuzz {
namespace {

struct Combiner {
  TypeId type;
  bool ordered;
  int64_t extent;
  std::vector<Run> runs;
};

std::array<Combiner, kMaxUserOperations> combiners;
size_t in_use = 0;

template <size_t kSlot>
void CombineEntries(const uint8_t* in, uint8_t* in_out, const int* count, void* /*datatype*/) {
  const Combiner& combiner = combiners[kSlot];
  for (int64_t copy = 0; copy < *count; ++copy) {
    for (const Run& run : combiner.runs) {
      const int64_t start = copy * combiner.extent + run.offset_bytes;
      for (int64_t at = start; at < start + run.bytes; ++at)
        in_out[at] = CombineUserBytes(combiner.ordered, in[at], in_out[at]);
    }
  }
}

template <size_t... kSlots>
constexpr auto FunctionsFor(std::index_sequence<kSlots...> /*slots*/) {
  return std::array{&CombineEntries<kSlots>...};
}

}  // namespace

void* UserFunction(const TypeTable& types, TypeId type, bool ordered) {
  static constexpr auto kFunctions = FunctionsFor(std::make_index_sequence<kMaxUserOperations>());
  size_t slot = 0;
  while (slot < in_use && (combiners[slot].type != type || combiners[slot].ordered != ordered)) ++slot;
  if (slot == in_use) {
    const std::span<const Run> runs = types.RunsOf(type);
    combiners[in_use++] = {type, ordered, types.ShapeOf(type).Extent(), {runs.begin(), runs.end()}};
  }
  return reinterpret_cast<void*>(kFunctions[slot]);
}

void ForgetUserFunctions() { in_use = 0; }

}  // namespace mpifuzz
