// The steps that make the same calls as recorded uses. Their data is left to the caller.
#pragma once

#include "src/case/case.h"
#include "src/recording/recording.h"

namespace mpifuzz {

// Sets the way of sending, or of receiving, and leaves the other as it is. A call that does both sets both.
void SetMessageCall(const Use& use, Messages& step);
Collective CollectiveOf(const Use& use);
OneSided OneSidedOf(const Use& use);
FileAccess FileAccessOf(const Use& use);
// Nothing for a call that completes no request.
std::optional<Waiting> WaitingOf(const Use& use);

// Whether it starts a request.
bool LeavesRequest(const Use& use);

// The rule that the step would break in a case of its own, or "". If it is pending, that case completes it.
std::string BrokenRuleOf(Case& scratch, const Step& step);

}  // namespace mpifuzz
