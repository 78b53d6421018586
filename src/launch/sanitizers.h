// The sanitizers that a library was built with, which its programs must then be linked with.
#pragma once

#include <string>
#include <vector>

namespace mpifuzz {

// Launches, and calls that are long in any case, take about this much longer under a sanitizer.
constexpr int kSlownessOfSanitizers = 4;

struct Sanitizers {
  std::vector<std::string> names;  // As -fsanitize takes them.
  bool of_gcc = false;             // The runtimes of GCC and Clang do not mix.
  bool shared_runtime = false;     // Of Clang, which links its own statically unless told.

  bool Any() const { return !names.empty(); }
  std::vector<std::string> Flags() const;
};

// By the symbols of the libraries that a compiler's command line names. Throws SetupError for a sanitizer
// that would accuse falsely.
Sanitizers SanitizersOf(const std::vector<std::string>& command);

// NAME=VALUE settings that make every sanitizer stop or warn as mpifuzz expects, on top of the user's
// options.
std::vector<std::string> SanitizerSettings();

// The same for one setting of the user's. Any that is not a sanitizer's stays as it is.
std::string WithSanitizerOptions(const std::string& setting);

}  // namespace mpifuzz
