#pragma once

#include "src/plan/handles.h"

namespace mpifuzz {

void LowerTransfer(Builder& builder, Handles& handles, const Transfer& transfer);

}  // namespace mpifuzz
