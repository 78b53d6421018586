// The fuzz target of `mpifuzz fuzz`. It leaves all work to the driver, which owns the ranks and the findings.
#include <cstdio>
#include <cstdlib>
#include <span>

#include "src/engine/fuzz_target.h"
#include "src/wire/exchange.h"
#include "src/wire/map_shared.h"

namespace mpifuzz {
namespace {

Exchange& Ask(Exchange::Request request, std::string_view input, std::string_view other = {}) {
  static const char* const kPath = std::getenv(kExchangeVariable);
  static Exchange* const kExchange = kPath != nullptr ? MapShared<Exchange>(kPath) : nullptr;
  if (kExchange == nullptr) {
    std::fputs("only mpifuzz can run this program\n", stderr);
    std::_Exit(EXIT_FAILURE);
  }
  kExchange->request = request;
  kExchange->input.Set(input);
  kExchange->other.Set(other);
  sem_post(&kExchange->asked);
  while (sem_wait(&kExchange->answered) != 0) {
  }
  return *kExchange;
}

}  // namespace

std::string_view MutateInput(std::string_view input, std::string_view other, unsigned /*seed*/) {
  return Ask(Exchange::kMutate, input, other).input.Text();
}

}  // namespace mpifuzz

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) { return 0; }

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const mpifuzz::Exchange& answer = mpifuzz::Ask(mpifuzz::Exchange::kRun, mpifuzz::TextOf(data, size));
  // With no feature at all, afl-fuzz would take the target for broken.
  mpifuzz::NoteFeature(0);
  for (const uint32_t feature : std::span(answer.features).first(answer.feature_count)) mpifuzz::NoteFeature(feature);
  return 0;
}
