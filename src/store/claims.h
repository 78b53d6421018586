// Lets the runs of a campaign tell one another what they are working on, by renames alone. It is no lock:
// nobody waits on it, and the claim of a run that is gone counts for nothing.
#pragma once

#include "src/store/out_dir.h"

namespace mpifuzz {

class Claims {
 public:
  // `out` must outlive it.
  Claims(const OutDir& out, std::string run) : out_(out), run_(std::move(run)) {}

  // False if another run has it. If the folder cannot be written, nobody has.
  bool Take(const std::string& subject) const;
  void Release(const std::string& subject) const;

 private:
  const OutDir& out_;
  const std::string run_;
};

}  // namespace mpifuzz
