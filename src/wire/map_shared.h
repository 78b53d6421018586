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
  void* const memory = mmap(nullptr, sizeof(Data), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return memory == MAP_FAILED ? nullptr : static_cast<Data*>(memory);
}

}  // namespace mpifuzz
