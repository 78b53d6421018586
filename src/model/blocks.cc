#include "src/model/blocks.h"

namespace mpifuzz {

int64_t Axis::Selected() const {
  if (first >= end) return 0;
  return (end - first) / period * run + std::min(run, (end - first) % period);
}

int64_t Axis::Last() const {
  const int64_t last_start = first + (end - 1 - first) / period * period;
  return std::min(last_start + run, end) - 1;
}

std::vector<Axis> AxesOf(const Node& array) {
  std::vector<Axis> axes(array.sizes.size());
  int64_t rank = array.rank;  // The process grid is row-major whatever the array's order.
  for (size_t i = axes.size(); i-- > 0;) {
    const int64_t size = array.sizes[i];
    if (array.constructor == Constructor::kSubarray) {
      axes[i] = {size, array.starts[i], array.subsizes[i], size, array.starts[i] + array.subsizes[i]};
      continue;
    }
    const int64_t psize = array.psizes[i];
    int64_t run = array.dargs[i];
    if (array.distribs[i] == kDistributeNone) {
      run = size;
    } else if (run == kDefaultDarg) {
      run = array.distribs[i] == kDistributeCyclic ? 1 : (size + psize - 1) / psize;
    }
    axes[i] = {size, rank % psize * run, run, psize * run, size};
    rank /= psize;
  }
  if (array.order == kOrderFortran) std::ranges::reverse(axes);
  return axes;
}

}  // namespace mpifuzz
