#include "src/launch/shared_file.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <ctime>

#include "src/case/errors.h"

namespace mpifuzz {

void LimitOutput(int file) {
  constexpr off_t kMostBytes = 256 << 20, kKeptBytes = 4 << 20;
  struct stat found = {};
  if (fstat(file, &found) != 0 || found.st_size <= kMostBytes) return;
  [[maybe_unused]] const int ignored = ftruncate(file, kKeptBytes);
}

SharedFile::SharedFile(size_t bytes)
    : file_(memfd_create("mpifuzz", MFD_CLOEXEC)),
      bytes_(bytes),
      memory_(ftruncate(file_, static_cast<off_t>(bytes)) != 0
                  ? MAP_FAILED
                  : mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0)) {
  if (memory_ != MAP_FAILED) return;
  const std::string reason = std::strerror(errno);
  close(file_);
  throw SetupError("cannot share memory with the ranks: " + reason);
}

SharedFile::~SharedFile() {
  munmap(memory_, bytes_);
  close(file_);
}

std::string PathOfOpenFile(int file) {
  return "/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file);
}

bool WaitBriefly(sem_t& semaphore) {
  constexpr long kWaitNs = 4'000'000, kSecondNs = 1'000'000'000;
  timespec until{};
  clock_gettime(CLOCK_REALTIME, &until);
  until = {until.tv_sec + (until.tv_nsec + kWaitNs) / kSecondNs, (until.tv_nsec + kWaitNs) % kSecondNs};
  return sem_timedwait(&semaphore, &until) == 0;
}

}  // namespace mpifuzz
