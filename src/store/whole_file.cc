#include "src/store/whole_file.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>

#include "src/case/errors.h"
#include "src/model/unique_name.h"

namespace mpifuzz {

void WriteWhole(const std::filesystem::path& path, std::string_view text, const Writing& how) {
  const std::filesystem::path partial =
      (how.staging.empty() ? path.parent_path() : how.staging) / ("." + UniqueName());
  std::FILE* const file = std::fopen(partial.c_str(), "wbe");
  const bool written = file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size() &&
                       std::fflush(file) == 0 && (!how.durable || fsync(fileno(file)) == 0);
  // NFS tells of a full disk only here.
  if (file != nullptr && std::fclose(file) == 0 && written && rename(partial.c_str(), path.c_str()) == 0)
    return;
  const std::string reason = std::strerror(errno);
  unlink(partial.c_str());
  throw SetupError(fmt::format("cannot write {}: {}", path.string(), reason));
}

}  // namespace mpifuzz
