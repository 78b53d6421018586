// Memory for other processes, in a sparse file with no name, which the kernel frees with its last user.
#pragma once

#include <semaphore.h>

#include <string>

namespace mpifuzz {

// For a file in memory that others append to: a library can print without end.
void LimitOutput(int file);

// How a process of the same user opens a file that this one has open.
std::string PathOfOpenFile(int file);

class SharedFile {
 public:
  explicit SharedFile(size_t bytes);  // Throws SetupError.
  ~SharedFile();
  SharedFile(const SharedFile&) = delete;
  SharedFile& operator=(const SharedFile&) = delete;

  std::string Path() const { return PathOfOpenFile(file_); }

 protected:
  void* memory() const { return memory_; }

 private:
  int file_;
  size_t bytes_;
  void* memory_;
};

// Holds plain data, which starts as zeros.
template <class Data>
class Shared : public SharedFile {
 public:
  Shared() : SharedFile(sizeof(Data)) {}

  Data* operator->() const { return static_cast<Data*>(memory()); }
  Data& operator*() const { return *operator->(); }
};

// False if nothing was posted within a few milliseconds.
bool WaitBriefly(sem_t& semaphore);

}  // namespace mpifuzz
