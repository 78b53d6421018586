// What MPI-IO asks of etypes, filetypes and the accesses through them. Each gives the rule broken, or "".
#pragma once

#include "src/case/case.h"
#include "src/case/groups.h"

namespace mpifuzz {

std::string_view BrokenEtypeRule(const TypeTable& types, TypeId etype);
// The etype must break none.
std::string_view BrokenFiletypeRule(const TypeTable& types, TypeId filetype, TypeId etype);
// The options, and the layouts as buffers, must break none.
std::string_view BrokenViewRule(const TypeTable& types, const FileAccess& step, const Groups& groups);

}  // namespace mpifuzz
