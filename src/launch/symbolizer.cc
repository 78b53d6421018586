#include "src/launch/symbolizer.h"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <sstream>

#include "src/launch/compiler.h"
#include "src/launch/job.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// FILE:LINE, perhaps with a discriminator after it; "??" stands for what is unknown.
SourcePlace PlaceOf(const std::string& function, const std::string& location,
                    std::map<std::string, std::string>& normal_forms) {
  const std::string file = location.substr(0, location.rfind(':'));
  const auto [normal, is_new] = normal_forms.try_emplace(file);
  if (is_new && file != "??") normal->second = fs::path(file).lexically_normal();
  return {function == "??" ? "" : function, normal->second,
          static_cast<int>(
              std::strtol(location.c_str() + std::min(file.size() + 1, location.size()), nullptr, 10))};
}

}  // namespace

std::vector<InlineChain> Symbolize(const std::string& module, std::span<const uint32_t> offsets,
                                   const Deadline& deadline) {
  static const fs::path kLlvm = NewestOnPath("llvm-addr2line");
  const fs::path scratch = Job::NewScratch(fs::temp_directory_path()), list = scratch / "offsets";
  const Job keeps_scratch(scratch, {});
  std::ofstream(list) << fmt::format("{:#x}\n", fmt::join(offsets, "\n"));
  // With no server to ask for debugging information.
  Job job(scratch,
          {"/bin/sh", "-c", R"(exec "$0" -a -f -i -e "$1" <"$2" 2>/dev/null)",
           kLlvm.empty() ? "addr2line" : kLlvm, module, list},
          {"DEBUGINFOD_URLS="});
  job.WaitFor(std::chrono::minutes(10), deadline);
  std::vector<InlineChain> chains;
  std::map<std::string, std::string> normal_forms;
  std::istringstream lines(job.Output(0, Job::kAll));
  for (std::string line, location; std::getline(lines, line);) {
    if (line.starts_with("0x")) {
      chains.emplace_back();
    } else if (!chains.empty() && std::getline(lines, location)) {
      chains.back().push_back(PlaceOf(line, location, normal_forms));
    }
  }
  chains.resize(offsets.size());
  for (InlineChain& chain : chains) chain.resize(std::max<size_t>(chain.size(), 1));
  return chains;
}

}  // namespace mpifuzz
