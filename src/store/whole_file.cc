#include "src/store/whole_file.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "src/case/errors.h"

namespace mpifuzz {

void WriteWhole(const std::filesystem::path& path, std::string_view text) {
  const std::filesystem::path partial =
      path.parent_path() / fmt::format(".{}.{}", path.filename().string(), gettid());
  std::ofstream out(partial, std::ios::binary);
  out << text;
  out.close();
  if (out && rename(partial.c_str(), path.c_str()) == 0) return;
  const std::string reason = std::strerror(errno);
  unlink(partial.c_str());
  throw SetupError(fmt::format("cannot write {}: {}", path.string(), reason));
}

}  // namespace mpifuzz
