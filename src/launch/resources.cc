#include "src/launch/resources.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>
#include <span>

#include "src/case/errors.h"
#include "src/model/unique_name.h"

// Defined by the assembly file that tools/embed.bzl writes.
struct EmbeddedFile {
  const char *path, *begin, *end;
};
extern "C" const EmbeddedFile mpifuzz_embedded_files[];  // NOLINT(readability-identifier-naming)

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

std::span<const EmbeddedFile> Files() {
  size_t count = 0;
  while (mpifuzz_embedded_files[count].path != nullptr) ++count;
  return {mpifuzz_embedded_files, count};
}

// LD_PRELOAD has no way to quote these.
bool CanBePreloadedFrom(const fs::path& path) {
  return path.string().find_first_of(" :") == std::string::npos;
}

fs::path CacheRoot() {
  const char *xdg = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
  fs::path root = xdg != nullptr && *xdg == '/'     ? fs::path(xdg)
                  : home != nullptr && *home == '/' ? fs::path(home) / ".cache"
                                                    : "";
  if (!root.empty() && CanBePreloadedFrom(root)) {
    root /= "mpifuzz";
    std::error_code error;
    fs::create_directories(root, error);
    if (access(root.c_str(), W_OK) == 0) return root;
  }
  // Programs are run from here, so it must be ours alone.
  root = fmt::format("/tmp/mpifuzz-cache-{}", geteuid());
  mkdir(root.c_str(), S_IRWXU);
  struct stat found = {};
  if (lstat(root.c_str(), &found) != 0 || found.st_uid != geteuid() || found.st_mode != (S_IFDIR | S_IRWXU)) {
    throw SetupError("found no cache folder to write to; set XDG_CACHE_HOME to one without spaces or colons");
  }
  return root;
}

const fs::path& FolderOfBuild() {
  static const fs::path kFolder = [] {
    size_t hash = 0;
    for (const EmbeddedFile& file : Files())
      hash = hash * 31 + std::hash<std::string_view>()({file.begin, file.end});
    return CacheRoot() / fmt::format("build-{:016x}", hash);
  }();
  return kFolder;
}

bool IsOfCorpus(const EmbeddedFile& file) { return std::string_view(file.path).starts_with("corpus/"); }

// File by file, so that many runs can do this at once, and a half-deleted cache mends itself.
void Unpack(const EmbeddedFile& file) {
  const fs::path path = FolderOfBuild() / file.path, partial = path.string() + "." + UniqueName();
  if (fs::exists(path)) return;
  fs::create_directories(path.parent_path());
  std::ofstream out(partial, std::ios::binary);
  out.write(file.begin, file.end - file.begin);
  out.close();
  if (!out) {
    const std::string reason = std::strerror(errno);
    unlink(partial.c_str());
    throw SetupError(fmt::format("cannot write {}: {}", path.string(), reason));
  }
  fs::permissions(partial, fs::perms::owner_all);
  // A program that another host is running must not be replaced.
  if (link(partial.c_str(), path.c_str()) == 0 || errno == EEXIST) {
    unlink(partial.c_str());
  } else {
    fs::rename(partial, path);
  }
}

}  // namespace

const fs::path& Resources() {
  static std::once_flag unpacking;
  std::call_once(unpacking, [] {
    for (const EmbeddedFile& file : Files()) {
      if (!IsOfCorpus(file)) Unpack(file);
    }
  });
  return FolderOfBuild();
}

fs::path UnpackCorpus(std::string_view folder) {
  for (const EmbeddedFile& file : Files()) {
    if (std::string_view(file.path).starts_with(folder)) Unpack(file);
  }
  return FolderOfBuild() / folder;
}

std::vector<ShippedFile> ShippedCorpus() {
  std::vector<ShippedFile> files;
  for (const EmbeddedFile& file : Files()) {
    if (IsOfCorpus(file)) files.push_back({file.path, {file.begin, file.end}});
  }
  std::ranges::sort(files, {}, &ShippedFile::path);
  return files;
}

}  // namespace mpifuzz
