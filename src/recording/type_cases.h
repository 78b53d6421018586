// For each distinct type of a recording, cases that use it as the program did.
#pragma once

#include <functional>

#include "src/case/case.h"
#include "src/recording/recording.h"

namespace mpifuzz {

constexpr size_t kMostTypeCases = 4000;

struct TypeCase {
  std::string name;  // Fit for a file.
  Case c;
  std::set<std::string> calls;  // That the program used the type in.
};

// Calls `keep` for each, of which no two are equal.
void MakeTypeCases(const Recording& recording, Omissions& omissions,
                   const std::function<void(const TypeCase&)>& keep);

}  // namespace mpifuzz
