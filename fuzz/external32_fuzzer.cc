// MPI_Pack_external gives the standard's bytes, and MPI_Unpack_external undoes it.
#include "fuzz/in_process.h"

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  mpifuzz::StartInProcess("external32");
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  mpifuzz::CheckInProcess(mpifuzz::TextOf(data, size));
  return 0;
}
