// The files that mpifuzz carries inside itself, so that the one executable is the whole product.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace mpifuzz {

// A folder in the user's cache, for this build of mpifuzz, with: keeper, libconfine.so, libexecutor.so, the
// engines' programs, the rank program's sources under src/, and corpus/. Unpacked at first use. Throws
// SetupError.
const std::filesystem::path& Resources();

// The same for a folder of the shipped corpus, such as "corpus/findings".
std::filesystem::path UnpackCorpus(std::string_view folder);

// Those under corpus/, which are too many to unpack for every run.
struct ShippedFile {
  std::filesystem::path path;
  std::string_view text;
};
std::vector<ShippedFile> ShippedCorpus();

}  // namespace mpifuzz
