// The files that mpifuzz carries inside itself, so that the one executable is the whole product.
#pragma once

#include <filesystem>

namespace mpifuzz {

// A folder in the user's cache, for this build of mpifuzz, with: keeper, libconfine.so, libexecutor.so, the
// engines' programs, the rank program's sources under src/, and corpus/. Unpacked at first use. Throws
// SetupError.
const std::filesystem::path& Resources();

}  // namespace mpifuzz
