#include "src/campaign/blame.h"

#include "src/case/line.h"
#include "src/case/workload.h"

namespace mpifuzz {

bool IsForLackOfMemory(const Failure& failure) {
  if (failure.kind != Failure::kError) return failure.killed;
  const std::string text = Lowered(failure.error_text.data());
  return std::ranges::any_of(std::array{"out of memory", "no_mem", "unable to allocate memory"},
                             [&](const char* words) { return text.contains(words); });
}

bool AsksForLittle(const Case& c) {
  constexpr double kFewBytes = 4 << 20;
  constexpr int kFewRanks = 8;
  double elements = 0;
  for (int type = 0; type < c.types.end(); ++type)
    elements += static_cast<double>(c.types.ShapeOf(static_cast<TypeId>(type)).elements);
  const Workload load = WorkloadOf(c);
  return c.ranks <= kFewRanks && load.memory_bytes <= kFewBytes && load.largest_buffer <= kFewBytes &&
         elements <= kFewBytes / 8;
}

}  // namespace mpifuzz
