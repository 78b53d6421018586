#include "src/launch/shared_control.h"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "src/case/errors.h"

namespace mpifuzz {

SharedControl::SharedControl(int ranks) : file_(memfd_create("control", MFD_CLOEXEC)) {
  void* const memory = ftruncate(file_, sizeof(Control)) != 0
                           ? MAP_FAILED
                           : mmap(nullptr, sizeof(Control), PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0);
  if (memory == MAP_FAILED) {
    const std::string reason = std::strerror(errno);
    close(file_);
    throw SetupError("cannot share memory with the ranks: " + reason);
  }
  control_ = static_cast<Control*>(memory);
  sem_init(&control_->done, 1, 0);
  for (int rank = 0; rank < ranks; ++rank) sem_init(&control_->ranks[rank].go, 1, 0);
}

SharedControl::~SharedControl() {
  munmap(control_, sizeof(Control));
  close(file_);
}

std::string SharedControl::Path() const { return fmt::format("/proc/{}/fd/{}", getpid(), file_); }

}  // namespace mpifuzz
