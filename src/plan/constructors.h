// Lowers the datatype constructors.
#pragma once

#include <functional>

#include "src/plan/builder.h"

namespace mpifuzz {

// What a program would call a variable that holds such a type.
const char* HandleName(Constructor constructor);

Function FunctionOf(Constructor constructor);
Constant CombinerOf(Constructor constructor);

CType CTypeOf(const Parameter& parameter, const Node& node);
Operand OperandOf(const Parameter& parameter, int64_t value);

// `handle_of` must add no ops. Not for kPart.
void Construct(Builder& builder, const Node& node, const std::function<Operand(TypeId)>& handle_of,
               Operand result);

// The integer arguments of the call that makes an f90 type.
std::vector<Operand> F90Arguments(const Leaf& leaf);
void CreateF90(Builder& builder, const Leaf& leaf, Operand result);

}  // namespace mpifuzz
