#include "src/launch/frame_names.h"

#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <sstream>

#include "src/launch/symbolizer.h"

namespace mpifuzz {
namespace {

// A line such as "  name (/lib/file.so+0x1f)".
struct StackLine {
  std::string text, file{};
  uint32_t offset = 0;
};

StackLine ParseStackLine(const std::string& text) {
  const size_t open = text.find(" (/"), plus = text.rfind("+0x");
  if (!text.starts_with("  ") || !text.ends_with(')') || plus == std::string::npos || open > plus)
    return {text};
  return {text.substr(0, open), text.substr(open + 2, plus - open - 2),
          static_cast<uint32_t>(std::strtoul(&text[plus + 1], nullptr, 16))};
}

}  // namespace

std::string WithFramesNamed(const std::string& stacks) {
  std::vector<StackLine> lines;
  std::map<std::string, std::vector<uint32_t>> unnamed;
  std::istringstream in(stacks);
  for (std::string text; std::getline(in, text);) {
    const StackLine& line = lines.emplace_back(ParseStackLine(text));
    // A return address can be just past the end of its function.
    if (line.text == "  ?") unnamed[line.file].push_back(line.offset - 1);
  }
  std::map<std::pair<std::string, uint32_t>, std::string> names;
  for (const auto& [file, offsets] : unnamed) {
    const std::vector<InlineChain> chains = Symbolize(file, offsets);
    for (size_t i = 0; i < chains.size(); ++i) names[{file, offsets[i] + 1}] = chains[i].back().function;
  }
  std::string text;
  for (const StackLine& line : lines) {
    const std::string& name = names[{line.file, line.offset}];
    text += name.empty() ? line.text : "  " + name;
    if (!line.file.empty())
      text += fmt::format(" ({}+{:#x})", std::filesystem::path(line.file).filename().string(), line.offset);
    text += '\n';
  }
  return text;
}

}  // namespace mpifuzz
