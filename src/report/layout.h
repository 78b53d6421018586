// Works out pictures of memory from the model.
#pragma once

#include "src/plan/failure.h"
#include "src/plan/plan.h"
#include "src/store/picture.h"

namespace mpifuzz {

// One copy, with offsets from its address.
Picture PictureOfType(const TypeTable& types, TypeId type);

// The buffer of a check of bytes that failed, with offsets from its start.
Picture PictureOfWrongBytes(const Plan& plan, const Failure& failure);

}  // namespace mpifuzz
