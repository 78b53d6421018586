// Messages to self arrive, in every send mode and however their requests are completed.
#include "fuzz/in_process.h"

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  mpifuzz::StartInProcess("self_send");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  mpifuzz::CheckInProcess(mpifuzz::TextOf(data, size));
  return 0;
}
