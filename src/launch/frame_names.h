#pragma once

#include <string>

namespace mpifuzz {

// Gives the frames of the ranks' stacks the names that their files hold, and leaves out the files' folders.
std::string WithFramesNamed(const std::string& stacks);

}  // namespace mpifuzz
