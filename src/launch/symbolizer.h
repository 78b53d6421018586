// Turns offsets in a program or library into functions and lines.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "src/launch/deadline.h"

namespace mpifuzz {

struct SourcePlace {
  std::string function, file;  // Empty if unknown.
  int line = 0;
};

// The functions that were inlined at an offset, innermost first, and last the one that holds them. Never
// empty.
using InlineChain = std::vector<SourcePlace>;

// By LLVM's addr2line if there is one, which is much faster, or else by that of binutils.
std::vector<InlineChain> Symbolize(const std::string& module, std::span<const uint32_t> offsets,
                                   const Deadline& deadline = Deadline::Never());

}  // namespace mpifuzz
