#include "src/tape/call_shape.h"

#include <algorithm>

namespace mpifuzz {

CallShape::CallShape(const mpifuzz_intercepted& call)
    : name(call.name), next(reinterpret_cast<decltype(next)>(mpifuzz_next_symbol(call.symbol))) {
  constexpr auto kKinds = NamesOf(CallKind{});
  const std::string_view spelled = name, arguments = call.arguments;
  kind = static_cast<CallKind>(std::ranges::find(kKinds, call.kind) - kKinds.begin());
  large = spelled.ends_with("_c");
  long_counts = large || spelled == "MPI_Psend_init" || spelled == "MPI_Precv_init";
  persistent = spelled.contains("_init");
  of_neighbors = spelled.contains("eighbor");
  is_plain_message = arguments == "bntpgc" || arguments == "BNTPGc";
  places.fill(-1);
  if (kind == CallKind::kConstruct) {
    while (InfoOf(constructor).name != arguments)
      constructor = static_cast<Constructor>(static_cast<int>(constructor) + 1);
  } else if (kind == CallKind::kF90) {
    f90 = arguments == "integer" ? F90Kind::kInteger
          : arguments == "real"  ? F90Kind::kReal
                                 : F90Kind::kComplex;
  } else {
    int8_t place = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i] == '!') {
        of_root = arguments[i + 1] == 'b' ? kRead : kWritten;
      } else {
        places[arguments[i]] = place++;
      }
    }
  }
}

}  // namespace mpifuzz
