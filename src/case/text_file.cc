#include "src/case/text_file.h"

#include <fmt/format.h>

#include <array>
#include <cstring>
#include <fstream>
#include <iterator>
#include <sstream>

#include "src/case/errors.h"

namespace mpifuzz {

std::string ReadText(const std::filesystem::path& file, size_t most_bytes) {
  std::ifstream in(file, std::ios::binary);
  std::string text;
  std::array<char, 1 << 16> chunk{};
  while (in && text.size() <= most_bytes) {
    in.read(chunk.data(), chunk.size());
    text.append(chunk.data(), in.gcount());
  }
  if (!in && !in.eof()) throw InputError(fmt::format("{}: {}", file.string(), std::strerror(errno)));
  return text;
}

std::vector<std::string> WordsOf(const std::string& text) {
  std::istringstream in(text);
  return {std::istream_iterator<std::string>(in), {}};
}

}  // namespace mpifuzz
