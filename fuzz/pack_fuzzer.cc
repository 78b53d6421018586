// MPI_Pack and MPI_Unpack move exactly the entries of their types.
#include "fuzz/in_process.h"

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  mpifuzz::StartInProcess("pack");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  mpifuzz::CheckInProcess(mpifuzz::TextOf(data, size));
  return 0;
}
