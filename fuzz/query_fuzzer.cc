// Sizes, bounds, envelopes, contents and counts of elements agree with the model.
#include "fuzz/in_process.h"

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  mpifuzz::StartInProcess("query");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  mpifuzz::CheckInProcess(mpifuzz::TextOf(data, size));
  return 0;
}
