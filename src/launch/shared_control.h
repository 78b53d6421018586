#pragma once

#include <string>

#include "src/wire/control.h"

namespace mpifuzz {

// The control block of one launch, in a file with no name, which the kernel frees with its last user.
class SharedControl {
 public:
  explicit SharedControl(int ranks);  // Throws SetupError.
  ~SharedControl();
  SharedControl(const SharedControl&) = delete;
  SharedControl& operator=(const SharedControl&) = delete;

  Control* operator->() const { return control_; }

  // How a process of the same user opens it.
  std::string Path() const;

 private:
  int file_;
  Control* control_;
};

}  // namespace mpifuzz
