#include "src/launch/sanitizers.h"

#include <elf.h>
#include <fmt/format.h>

#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

// Reports are symbolized outside the ranks, once for each address. What a library keeps until it exits is no
// leak, and libconfine.so is loaded before GCC's runtime.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kOptions = {{
    {"ASAN_OPTIONS", "halt_on_error=1:detect_leaks=0:detect_odr_violation=0:verify_asan_link_order=0"},
    {"UBSAN_OPTIONS", "halt_on_error=0:print_stacktrace=1"},
    {"TSAN_OPTIONS", "halt_on_error=1:report_signal_unsafe=0"},
}};
constexpr std::string_view kCommonOptions = "symbolize=0:color=never:log_path=stderr";

std::vector<fs::path> LibrariesIn(const std::vector<std::string>& command) {
  std::vector<fs::path> folders, files;
  for (const std::string& word : command) {
    if (word.starts_with("-L")) folders.emplace_back(word.substr(2));
  }
  for (const std::string& word : command) {
    if (word.starts_with('/') && (word.ends_with(".a") || word.contains(".so"))) files.emplace_back(word);
    for (const fs::path& folder :
         word.starts_with("-l") && word.size() > 2 ? folders : std::vector<fs::path>()) {
      const fs::path shared = folder / fmt::format("lib{}.so", word.substr(2));
      const fs::path file = fs::exists(shared) ? shared : fs::path(shared).replace_extension(".a");
      if (fs::exists(file) && word != "-lc" && word != "-lm") files.push_back(file);
    }
  }
  return files;
}

// The names that a shared library uses and needs; of an archive, all its bytes.
std::string NamesIn(const fs::path& file) {
  std::ifstream in(file, std::ios::binary);
  const auto read = [&](uint64_t at, void* into, size_t bytes) {
    return bool{in.seekg(static_cast<std::streamoff>(at))
                    .read(static_cast<char*>(into), static_cast<std::streamsize>(bytes))};
  };
  std::error_code error;
  Elf64_Ehdr header{};
  Elf64_Shdr names{.sh_size = fs::file_size(file, error)};
  if (error || !read(0, &header, sizeof header)) return "";
  const uint64_t file_bytes = names.sh_size;
  for (int i = 0; std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && i < header.e_shnum; ++i) {
    Elf64_Shdr section{};
    if (read(header.e_shoff + i * sizeof section, &section, sizeof section) && section.sh_type == SHT_DYNSYM)
      read(header.e_shoff + section.sh_link * sizeof section, &names, sizeof names);
  }
  std::string text(std::min(names.sh_size, file_bytes), '\0');
  read(names.sh_offset, text.data(), text.size());
  return text;
}

}  // namespace

std::vector<std::string> Sanitizers::Flags() const {
  if (!Any()) return {};
  std::vector<std::string> flags = {"-g", fmt::format("-fsanitize={}", fmt::join(names, ","))};
  if (shared_runtime) flags.insert(flags.end(), {"-shared-libsan", "-frtlib-add-rpath"});
  return flags;
}

Sanitizers SanitizersOf(const std::vector<std::string>& command) {
  std::string names;
  for (const fs::path& file : LibrariesIn(command)) names += NamesIn(file);
  const auto has = [&](auto... words) { return (names.contains(words) || ...); };
  if (has("__msan_init")) {
    throw SetupError(
        "this library is built with MemorySanitizer, which reports falsely unless all code in the process "
        "is; "
        "mpifuzz's is not. Use AddressSanitizer");
  }
  Sanitizers found{
      .of_gcc = has("libasan.so", "libubsan.so", "libtsan.so", "GCC: (") && !has("clang version"),
      .shared_runtime = has("libclang_rt.")};
  if (has("__asan_init")) found.names.emplace_back("address");
  if (has("__tsan_init")) found.names.emplace_back("thread");
  // Clang's smallest runtime that has the hooks of coverage is that of UBSan.
  if (has("__ubsan_handle_") ||
      (!found.Any() && has("__sanitizer_cov_8bit", "__sanitizer_cov_trace_pc_guard")))
    found.names.emplace_back("undefined");
  return found;
}

std::string WithSanitizerOptions(const std::string& setting) {
  for (const auto& [name, options] : kOptions) {
    if (setting.starts_with(std::string(name) + "="))
      return fmt::format("{}:{}:{}", setting, options, kCommonOptions);
  }
  return setting;
}

std::vector<std::string> SanitizerSettings() {
  std::vector<std::string> settings;
  for (const auto& [name, options] : kOptions) {
    const char* const users = std::getenv(std::string(name).c_str());
    settings.push_back(WithSanitizerOptions(fmt::format("{}={}", name, users != nullptr ? users : "")));
  }
  return settings;
}

}  // namespace mpifuzz
