// The edits that the minimizer and the generalizer try. Not every edit makes a case simpler: the minimizer
// keeps those that do, and the generalizer wants the others.
#pragma once

#include <array>

#include "src/reduce/draft.h"

namespace mpifuzz {

bool DropSteps(const Case& c, const Offer& offer);
bool RebuildStep(const Case& c, const Offer& offer);
bool EditOperations(const Case& c, const Offer& offer);
bool EditSteps(const Case& c, const Offer& offer);
bool PruneTypes(const Case& c, const Offer& offer);
bool ChangeLeaves(const Case& c, const Offer& offer);
bool RespellTypes(const Case& c, const Offer& offer);
bool ChangeNumbers(const Case& c, const Offer& offer);

// Coarse before fine, since each makes the next one's work smaller.
constexpr std::array<Reducer, 8> kReducers = {DropSteps,  RebuildStep,  EditOperations, EditSteps,
                                              PruneTypes, ChangeLeaves, RespellTypes,   ChangeNumbers};

}  // namespace mpifuzz
