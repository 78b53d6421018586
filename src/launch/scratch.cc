#include "src/launch/scratch.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <ctime>

#include "src/case/errors.h"
#include "src/wire/confine_protocol.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// -1 unless it is a folder of this user's.
int OpenOwn(const fs::path& path, struct stat& found) {
  const int folder = open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0 || (fstat(folder, &found) == 0 && found.st_uid == geteuid())) return folder;
  close(folder);
  errno = EPERM;
  return -1;
}

void RemoveLeftovers(const fs::path& scratch) {
  std::error_code error;
  for (fs::directory_iterator entry(scratch, error), end; entry != end; entry.increment(error)) {
    if (entry->path().filename().string().starts_with(kSegmentNotePrefix))
      unlink(fs::read_symlink(entry->path(), error).c_str());
  }
  fs::remove_all(scratch, error);
}

}  // namespace

Scratch::Scratch(fs::path path) : path_(std::move(path)), folder_(-1) {
  struct stat found = {};
  if (mkdir(path_.c_str(), S_IRWXU) == 0 || errno == EEXIST) folder_ = OpenOwn(path_, found);
  if (folder_ < 0) throw SetupError("cannot make the folder " + path_.string() + ": " + std::strerror(errno));
  flock(folder_, LOCK_SH);
}

Scratch::~Scratch() { close(folder_); }

void Scratch::Remove() const { RemoveLeftovers(path_); }

void Scratch::RemoveIfLast() const {
  // Of several that leave at once, each lets go first, so that one of them succeeds.
  flock(folder_, LOCK_UN);
  if (flock(folder_, LOCK_EX | LOCK_NB) == 0) Remove();
}

void RemoveAbandonedScratch(const fs::path& parent) {
  // A new one is not locked yet.
  constexpr time_t kLeastAgeS = 5;
  std::error_code error;
  for (fs::directory_iterator entry(parent, error), end; entry != end; entry.increment(error)) {
    struct stat found = {};
    if (!entry->path().filename().string().starts_with(kScratchPrefix)) continue;
    const int folder = OpenOwn(entry->path(), found);
    if (folder < 0) continue;
    if (std::time(nullptr) - found.st_mtime >= kLeastAgeS && flock(folder, LOCK_EX | LOCK_NB) == 0)
      RemoveLeftovers(entry->path());
    close(folder);
  }
}

}  // namespace mpifuzz
