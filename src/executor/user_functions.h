// The functions of user-defined reductions. MPI passes them no state, so there is a fixed set.
#pragma once

#include "src/model/type_table.h"

namespace mpifuzz {

// An MPI_User_function that combines the entries of `type`. Valid until ForgetUserFunctions.
void* UserFunction(const TypeTable& types, TypeId type, bool ordered);
void ForgetUserFunctions();

}  // namespace mpifuzz
