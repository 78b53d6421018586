// The fuzz target of `mpifuzz fuzz`. It leaves all work to the driver, which owns the ranks and the findings.
#include <cstdio>
#include <cstdlib>
#include <span>
#include <utility>

#include "src/engine/fuzz_target.h"
#include "src/wire/exchange.h"
#include "src/wire/map_shared.h"

namespace mpifuzz {
namespace {

Exchange& TheExchange() {
  static const char* const kPath = std::getenv(kExchangeVariable);
  static Exchange* const kExchange = kPath != nullptr ? MapShared<Exchange>(kPath) : nullptr;
  if (kExchange != nullptr) return *kExchange;
  std::fputs("only mpifuzz can run this program\n", stderr);
  std::_Exit(EXIT_FAILURE);
}

void Ask(Exchange::Request request, std::string_view input, std::string_view other = {}) {
  Exchange& exchange = TheExchange();
  exchange.request = request;
  exchange.input.Set(input);
  exchange.other.Set(other);
  sem_post(&exchange.asked);
  while (sem_wait(&exchange.answered) != 0) {
  }
  exchange.unclaimed = request == Exchange::kMutate;
}

}  // namespace

std::string_view MutateInput(std::string_view input, std::string_view other, unsigned /*seed*/) {
  Ask(Exchange::kMutate, input, other);
  return TheExchange().input.Text();
}

}  // namespace mpifuzz

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) { return 0; }

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  mpifuzz::Exchange& answer = mpifuzz::TheExchange();
  const std::string_view text = mpifuzz::TextOf(data, size);
  if (!std::exchange(answer.unclaimed, false) || text != answer.input.Text())
    mpifuzz::Ask(mpifuzz::Exchange::kRun, text);
  for (const uint32_t feature : std::span(answer.features).first(answer.feature_count))
    mpifuzz::NoteFeature(feature);
  return 0;
}
