#include "src/executor/plain_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <system_error>
#include <vector>

#include "src/case/file_step.h"
#include "src/wire/control.h"

namespace mpifuzz {
namespace {

class OpenFile {
 public:
  OpenFile(const char* path, int flags) : path_(path), file_(open(path, flags | O_CLOEXEC, 0600)) {
    Require(file_ >= 0);
  }
  ~OpenFile() { close(file_); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  int number() const { return file_; }

  void Require(bool succeeded) const {
    if (succeeded) return;
    // Only a library that leaks or closes descriptors causes these.
    const bool of_library = errno == EMFILE || errno == EBADF;
    throw std::system_error(errno, std::generic_category(),
                            std::string(of_library ? "" : kFileProblem) + path_);
  }

 private:
  const char* path_;
  int file_;
};

}  // namespace

bool HasFolderForFiles() { return std::getenv(kFileStemVariable) != nullptr; }

std::string PathOfFile(int64_t run, int tag, int64_t maker) {
  std::string path = std::getenv(kFileStemVariable);
  for (const int64_t number : {run, int64_t{tag}, maker}) path.append("-").append(std::to_string(number));
  return path;
}

void SaveFile(const char* path, std::span<const uint8_t> bytes, int64_t place) {
  const OpenFile file(path, O_WRONLY | O_CREAT | O_TRUNC);
  for (ssize_t written = 0; !bytes.empty(); bytes = bytes.subspan(written), place += written) {
    written = pwrite(file.number(), bytes.data(), bytes.size(), place);
    file.Require(written > 0);
  }
}

int64_t LoadFile(const char* path, std::span<uint8_t> bytes, int64_t place) {
  // The library was to create it.
  if (access(path, F_OK) != 0) return -1;
  const OpenFile file(path, O_RDONLY);
  for (ssize_t got = 1; !bytes.empty() && got > 0; bytes = bytes.subspan(got), place += got) {
    got = pread(file.number(), bytes.data(), bytes.size(), place);
    file.Require(got >= 0);
  }
  return lseek(file.number(), 0, SEEK_END);
}

void RequireRoomForFiles() {
  constexpr size_t kLeastBytes = 1 << 20;
  const std::string path = PathOfFile(0, 0, getpid());
  SaveFile(path.c_str(), std::vector<uint8_t>(kLeastBytes), 0);
  unlink(path.c_str());
}

}  // namespace mpifuzz
