#pragma once

#include "src/case/case.h"
#include "src/generate/swarm.h"

namespace mpifuzz {

// A variant of a call that the library has.
inline Form DrawForm(const Swarm& swarm, Choices& choices, bool call_has_x_form) {
  if (swarm.Has(Feature::kLargeCount) && choices.OneIn(2)) return Form::kC;
  return call_has_x_form && swarm.has.x_calls && choices.OneIn(2) ? Form::kX : Form::kInt;
}

inline Asked AskedIn(Form form) { return static_cast<Asked>(static_cast<int>(form) + 1); }

}  // namespace mpifuzz
