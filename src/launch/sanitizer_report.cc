#include "src/launch/sanitizer_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <sstream>
#include <utility>

#include "src/launch/symbolizer.h"
#include "src/model/stable_hash.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

constexpr std::string_view kUndefinedMark = ": runtime error: ";
constexpr size_t kFramesOfSite = 3, kMostLines = 80;

using Address = std::pair<std::string, uint32_t>;  // A module and an offset in it.

// "    #3 0x7f12ab  (/lib/libmpi.so.12+0x4a1f0) (BuildId: ...)"
std::optional<Address> AddressIn(const std::string& line) {
  const size_t number = line.find_first_not_of(' '), open = line.find(" (/"), plus = line.rfind("+0x");
  if (number == std::string::npos || line[number] != '#' || plus == std::string::npos || open > plus)
    return std::nullopt;
  return Address(line.substr(open + 2, plus - open - 2), std::strtoul(&line[plus + 1], nullptr, 16));
}

bool IsOurs(const Address& address) {
  const std::string name = fs::path(address.first).filename();
  return name == "libexecutor.so" || name == "libconfine.so";
}

// A search meets the same few stacks again and again, and each run of the symbolizer takes as long as a
// launch.
std::map<Address, InlineChain> Lookup(const Lines& lines) {
  static std::mutex mutex;
  static std::map<Address, InlineChain> cache;
  const std::scoped_lock lock(mutex);
  std::map<Address, InlineChain> chains;
  std::map<std::string, std::vector<uint32_t>> missing;
  for (const std::string& line : lines) {
    const std::optional<Address> address = AddressIn(line);
    if (!address) continue;
    InlineChain& chain = chains[*address] = cache[*address];
    if (chain.empty() && !IsOurs(*address) && !address->first.contains("/libc.so"))
      missing[address->first].push_back(address->second);
    chain.resize(std::max<size_t>(chain.size(), 1));
  }
  for (const auto& [module, offsets] : missing) {
    const std::vector<InlineChain> found = Symbolize(module, offsets);
    for (size_t i = 0; i < offsets.size(); ++i)
      chains[{module, offsets[i]}] = cache[{module, offsets[i]}] = found[i];
  }
  return chains;
}

// Enough to find the file, and nothing of where the library was built.
std::string ShortPath(const fs::path& file) {
  constexpr int kParts = 3;
  const std::vector<fs::path> parts(file.begin(), file.end());
  if (file.filename() == "repro.c") return "repro.c";
  if (file.is_relative()) return file;
  fs::path end;
  for (auto part = parts.end() - std::min<int64_t>(kParts, std::ssize(parts) - 1); part != parts.end();
       ++part)
    end /= *part;
  return end;
}

bool IsRuntime(const Address& address, const SourcePlace& place) {
  const std::string module = fs::path(address.first).filename();
  const bool in_program = module == "repro" || module.starts_with("rank-");
  // Clang links its runtime into the program, with no line numbers. So may a library be, but with them.
  return (in_program && (place.line == 0 || place.function.starts_with("__"))) ||
         module.starts_with("libc.so") || module.contains("san.so") || module.starts_with("libclang_rt");
}

bool IsCaller(const Address& address, const SourcePlace& place) {
  return IsOurs(address) || place.file.ends_with("/repro.c") || place.file.contains("/src/mpi/bind_") ||
         place.file.ends_with("/src/mpi/calls.def");
}

// What MPI asks of a library though C leaves it undefined, or "". It shows in hundreds of copying routines.
std::string_view AskedFor(const std::string& line) {
  const auto says = [&](auto... words) { return (line.contains(words) || ...); };
  if (says("misaligned address")) return "misaligned data";
  return says("to null pointer", "produced null pointer", "overflowed to 0x", "insufficient space") &&
                 !says("store to null")
             ? "an offset from MPI_BOTTOM or beyond an object"
             : "";
}

// The words that say what is undefined, without the values.
std::string UndefinedWords(const std::string& line) {
  constexpr size_t kMostWords = 6;
  const std::string message = line.substr(line.find(kUndefinedMark) + kUndefinedMark.size());
  std::istringstream in(message.substr(
      0, std::min({message.find_first_of(":,'"), message.find(" for "), message.find(" of type")})));
  Lines words;
  for (std::string word; words.size() < kMostWords && in >> word;) {
    const bool is_value = word.find_first_of("0123456789") != std::string::npos;
    if (is_value && words.size() > 1) break;
    if (!is_value) words.push_back(word);
  }
  while (!words.empty() && words.back().size() <= 2) words.pop_back();
  return fmt::format("{}", fmt::join(words, " "));
}

// Ranks poison the guard zones where a reproducer has a heap, stack or static object that ends.
std::string MemoryFault(const Lines& lines) {
  const std::string said =
      lines[0].substr(lines[0].find("Sanitizer: ") + std::string_view("Sanitizer: ").size());
  const auto says = [&](auto... words) { return (said.contains(words) || ...); };
  const auto access = std::ranges::find_if(
      lines, [](const std::string& line) { return line.starts_with("READ") || line.starts_with("WRITE"); });
  const bool writes = access != lines.end() && access->starts_with("WRITE");
  if (says("buffer-overflow", "buffer-underflow", "use-after-poison", "unknown-crash"))
    return writes ? "writes outside a buffer" : "reads outside a buffer";
  if (says("use-after-")) return writes ? "writes to released memory" : "reads released memory";
  if (says("data race")) return "has a data race";
  if (says("double-free")) return "frees memory twice";
  if (says("attempting free")) return "frees what was not allocated";
  if (says("requested allocation size")) return "asks for too much memory";
  return fmt::format("has a memory error ({})", said.substr(0, said.find_first_of(" :")));
}

bool StartsReport(const std::string& line) {
  return std::ranges::any_of(std::array<std::string_view, 3>{kUndefinedMark, "ERROR: AddressSanitizer: ",
                                                             "WARNING: ThreadSanitizer: "},
                             [&](std::string_view mark) { return line.contains(mark); });
}

SanitizerReport Read(const Lines& lines) {
  const bool undefined = lines[0].contains(kUndefinedMark);
  const std::string asked_for(undefined ? AskedFor(lines[0]) : "");
  SanitizerReport report{
      .undefined = undefined,
      .asked_for = !asked_for.empty(),
      .fault = !undefined ? MemoryFault(lines)
                          : fmt::format("has undefined behaviour ({})",
                                        asked_for.empty() ? UndefinedWords(lines[0]) : asked_for)};
  const std::map<Address, InlineChain> chains = Lookup(lines);
  Lines functions;
  bool first_stack = true, in_stack = false, past_library = false;
  int number = 0;
  for (const std::string& line : lines) {
    const std::optional<Address> address = AddressIn(line);
    if (!address) {
      first_stack &= !std::exchange(in_stack, false);
      const size_t path_end = undefined && report.text.empty() ? line.find(':') : 0;
      report.text +=
          (path_end == 0 ? "" : ShortPath(line.substr(0, path_end))) + line.substr(path_end) + "\n";
      continue;
    }
    if (!std::exchange(in_stack, true)) number = 0, past_library = false;
    for (const SourcePlace& place : past_library ? InlineChain() : chains.at(*address)) {
      const std::string offset =
          fmt::format("{}+{:#x}", fs::path(address->first).filename().string(), address->second);
      past_library = IsCaller(*address, place);
      if (past_library && !place.file.ends_with("/repro.c")) break;
      report.text += fmt::format(
          "    #{} {} {}\n", number++, place.function.empty() ? "?" : place.function,
          place.line == 0 ? "(" + offset + ")" : fmt::format("{}:{}", ShortPath(place.file), place.line));
      if (first_stack && !past_library && !IsRuntime(*address, place))
        functions.push_back(place.function.empty() ? offset : place.function);
    }
  }
  functions.resize(std::min(functions.size(), kFramesOfSite));
  // UBSan speaks once for each place in the source, so which caller it meets is chance.
  const std::string place =
      fs::path(lines[0].substr(0, lines[0].find(':', lines[0].find(':') + 1))).filename();
  report.site = StableHash(fmt::format("{} {}", report.fault,
                                       report.asked_for ? ""
                                       : undefined      ? place
                                                        : fmt::format("{}", fmt::join(functions, " "))));
  if (functions.empty()) return report;
  report.function = functions[0];
  const Lines kin = undefined ? Lines{functions[0]} : Lines(functions.begin() + 1, functions.end());
  if (!kin.empty()) report.family = StableHash(fmt::format("{} {}", report.fault, fmt::join(kin, " ")));
  return report;
}

}  // namespace

std::vector<SanitizerReport> SanitizerReportsIn(const std::string& output, size_t most) {
  std::vector<Lines> found;
  bool open = false;
  std::istringstream in(output);
  for (std::string line; std::getline(in, line);) {
    // Another rank's heading may have landed in this line, and is then of no use.
    if (line.starts_with("SUMMARY: ")) {
      open = false;
    } else if (StartsReport(line)) {
      // Ranks that fail together print in turns. The first stack then follows several headings.
      const bool awaits_stack = open && std::ranges::none_of(found.back(), [](const std::string& l) {
                                  return AddressIn(l).has_value();
                                });
      if (awaits_stack && !line.contains(kUndefinedMark) && !found.back()[0].contains(kUndefinedMark))
        continue;
      found.emplace_back();
      open = true;
    }
    open = open && found.back().size() < kMostLines;
    if (open) found.back().push_back(line);
    // GCC's UBSan prints no summary.
    if (open && line.empty()) open = !found.back()[0].contains(kUndefinedMark);
  }
  found.resize(std::min(found.size(), most));
  std::vector<SanitizerReport> reports;
  std::ranges::transform(found, std::back_inserter(reports), Read);
  return reports;
}

}  // namespace mpifuzz
