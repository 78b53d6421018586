// Gets a private copy of a library's source, since building changes it.
#pragma once

#include "src/instrument/build_step.h"

namespace mpifuzz {

// `source` is a tarball or a folder, or empty for the distribution's source package of MPICH. Gives the top
// of the tree, somewhere under `work`. Throws InputError and SetupError.
std::filesystem::path CopySource(const std::filesystem::path& source, const std::filesystem::path& work,
                                 BuildLog& log);

}  // namespace mpifuzz
