#include "src/plan/constructors.h"

#include <array>

namespace mpifuzz {
namespace {

struct Binding {
  const char* handle_name;
  Function function;
  Constant combiner;
};

const Binding& BindingOf(Constructor constructor) {
  using enum Function;
  using enum Constant;
  static constexpr std::array<Binding, kConstructorCount> kBindings = {{
      {"contiguous", kType_contiguous, kCOMBINER_CONTIGUOUS},
      {"vector", kType_vector, kCOMBINER_VECTOR},
      {"hvector", kType_create_hvector, kCOMBINER_HVECTOR},
      {"indexed_block", kType_create_indexed_block, kCOMBINER_INDEXED_BLOCK},
      {"hindexed_block", kType_create_hindexed_block, kCOMBINER_HINDEXED_BLOCK},
      {"indexed", kType_indexed, kCOMBINER_INDEXED},
      {"hindexed", kType_create_hindexed, kCOMBINER_HINDEXED},
      {"record", kType_create_struct, kCOMBINER_STRUCT},
      {"resized", kType_create_resized, kCOMBINER_RESIZED},
      {"duplicate", kType_dup, kCOMBINER_DUP},
      {"subarray", kType_create_subarray, kCOMBINER_SUBARRAY},
      {"darray", kType_create_darray, kCOMBINER_DARRAY},
      {"part", kType_get_contents, kCOMBINER_NAMED},
  }};
  return kBindings[static_cast<int>(constructor)];
}

}  // namespace

const char* HandleName(Constructor constructor) { return BindingOf(constructor).handle_name; }
Function FunctionOf(Constructor constructor) { return BindingOf(constructor).function; }
Constant CombinerOf(Constructor constructor) { return BindingOf(constructor).combiner; }

CType CTypeOf(const Parameter& parameter, const Node& node) {
  if (parameter.width == Width::kInt) return CType::kInt;
  const Form form = LargeForm(node.large);
  return parameter.width == Width::kCount ? CountType(form) : AddressType(form);
}

Operand OperandOf(const Parameter& parameter, int64_t value) {
  switch (parameter.meaning) {
    case Meaning::kOrder:
      return Named(value == kOrderC ? Constant::kORDER_C : Constant::kORDER_FORTRAN);
    case Meaning::kDistribution:
      if (value == kDistributeNone) return Named(Constant::kDISTRIBUTE_NONE);
      return Named(value == kDistributeBlock ? Constant::kDISTRIBUTE_BLOCK : Constant::kDISTRIBUTE_CYCLIC);
    case Meaning::kDarg:
      return value == kDefaultDarg ? Named(Constant::kDISTRIBUTE_DFLT_DARG) : Number(value);
    default:
      return Number(value);
  }
}

void Construct(Builder& builder, const Node& node, const std::function<Operand(TypeId)>& handle_of,
               Operand result) {
  std::array<Operand, 10> arguments;
  size_t count = 0;
  const bool type_comes_first = node.constructor == Constructor::kResized;
  if (type_comes_first) arguments[count++] = handle_of(node.children[0]);
  for (const Parameter& parameter : InfoOf(node.constructor).parameters) {
    const auto values = parameter.ValuesIn(node);
    if (parameter.meaning == Meaning::kLength) {
      arguments[count++] = Number(std::ssize(node.*parameter.list));
    } else if (parameter.IsList()) {
      arguments[count++] = builder.List(CTypeOf(parameter, node), values.size(),
                                        [&](size_t i) { return OperandOf(parameter, values[i]); });
    } else {
      arguments[count++] = OperandOf(parameter, values[0]);
    }
  }
  if (node.constructor == Constructor::kStruct) {
    arguments[count++] = builder.List(CType::kDatatype, node.children.size(),
                                      [&](size_t i) { return handle_of(node.children[i]); });
  } else if (!type_comes_first) {
    arguments[count++] = handle_of(node.children[0]);
  }
  arguments[count++] = AddressOf(result);
  builder.Call(FunctionOf(node.constructor), LargeForm(node.large), std::span(arguments).first(count));
}

std::vector<Operand> F90Arguments(const Leaf& leaf) {
  const auto operand = [](int value) { return value < 0 ? Named(Constant::kUNDEFINED) : Number(value); };
  if (leaf.f90 == F90Kind::kInteger) return {operand(leaf.range)};
  return {operand(leaf.precision), operand(leaf.range)};
}

void CreateF90(Builder& builder, const Leaf& leaf, Operand result) {
  std::vector<Operand> arguments = F90Arguments(leaf);
  arguments.push_back(AddressOf(result));
  const Function function = leaf.f90 == F90Kind::kInteger ? Function::kType_create_f90_integer
                            : leaf.f90 == F90Kind::kReal  ? Function::kType_create_f90_real
                                                          : Function::kType_create_f90_complex;
  builder.Call(function, Form::kInt, arguments);
}

}  // namespace mpifuzz
