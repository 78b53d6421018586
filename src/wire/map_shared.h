#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace mpifuzz {

// The memory that the driver shares under `path`, for the rest of this process's life. Null if there is none.
template <class Data>
Data* MapShared(const char* path) {
  const int file = open(path, O_RDWR | O_CLOEXEC);
  if (file < 0) return nullptr;
  // A library that overruns the mapping next to this one must crash, and not change what the driver reads.
  constexpr size_t kFenceBytes = 1 << 20;
  void* memory = mmap(nullptr, sizeof(Data) + 2 * kFenceBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory != MAP_FAILED) {
    memory = mmap(static_cast<char*>(memory) + kFenceBytes, sizeof(Data), PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_FIXED, file, 0);
  }
  close(file);
  return memory == MAP_FAILED ? nullptr : static_cast<Data*>(memory);
}

}  // namespace mpifuzz
