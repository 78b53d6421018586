// The private folder of a launch. Those who use it hold a lock on it, so the last one out can remove it, and
// one that nobody holds is known to be abandoned. Only the folders on a host's own memory depend on that.
#pragma once

#include <filesystem>

namespace mpifuzz {

constexpr const char* kScratchPrefix = "mpifuzz-scratch.";

class Scratch {
 public:
  // Makes it, or joins those who have. Throws SetupError.
  explicit Scratch(std::filesystem::path path);
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  // With the files elsewhere that the preloaded library has noted in it.
  void Remove() const;
  void RemoveIfLast() const;

 private:
  std::filesystem::path path_;
  int folder_;
};

// A batch system can kill a job's keepers along with everything else.
void RemoveAbandonedScratch(const std::filesystem::path& parent);

}  // namespace mpifuzz
