#include "src/plan/decode.h"

#include <array>

#include "src/plan/constructors.h"

namespace mpifuzz {
namespace {

// A constructor's arguments come back in the order given, sorted into arrays by their C type.
struct Decoded {
  Constant combiner = Constant::kCOMBINER_NAMED;
  std::array<std::vector<Operand>, 3> numbers;  // By CType: int, MPI_Aint, MPI_Count.
  std::span<const TypeId> types;
};

Decoded ContentsOf(const TypeTable& types, TypeId type) {
  Decoded contents;
  type = types.Original(type);
  if (IsLeaf(type)) {
    const Leaf& leaf = LeafOf(type);
    if (leaf.f90 == F90Kind::kNone) return contents;
    contents.combiner = leaf.f90 == F90Kind::kInteger ? Constant::kCOMBINER_F90_INTEGER
                        : leaf.f90 == F90Kind::kReal  ? Constant::kCOMBINER_F90_REAL
                                                      : Constant::kCOMBINER_F90_COMPLEX;
    contents.numbers[0] = F90Arguments(leaf);
    return contents;
  }
  const Node& node = types.NodeOf(type);
  contents.combiner = CombinerOf(node.constructor);
  contents.types = node.children;
  for (const Parameter& parameter : InfoOf(node.constructor).parameters) {
    std::vector<Operand>& array = contents.numbers[static_cast<int>(CTypeOf(parameter, node))];
    if (parameter.meaning == Meaning::kLength) array.push_back(Number(std::ssize(node.*parameter.list)));
    for (const int64_t value : parameter.ValuesIn(node)) array.push_back(OperandOf(parameter, value));
  }
  return contents;
}

// Only the _c form has an array of MPI_Count.
int NumberArrays(Form form) { return form == Form::kC ? 3 : 2; }

}  // namespace

void GetEnvelope(Builder& builder, const Query& query, Operand handle) {
  static constexpr std::array kNames = {"num_integers", "num_addresses", "num_large_counts"};
  const Decoded contents = ContentsOf(builder.types(), query.type);
  std::vector<Operand> arguments = {handle}, expected = {Operand{}};
  const auto add = [&](const char* name, CType type, Operand value) {
    arguments.push_back(AddressOf(builder.Declare(name, type)));
    expected.push_back(value);
  };
  for (int i = 0; i < NumberArrays(query.form); ++i) {
    add(kNames[i], CountType(query.form), Number(std::ssize(contents.numbers[i])));
  }
  add("num_datatypes", CountType(query.form), Number(std::ssize(contents.types)));
  add("combiner", CType::kInt, Named(contents.combiner));
  builder.Call(Function::kType_get_envelope, query.form, arguments);
  for (size_t i = arguments.size() - 1; i > 0; --i) {
    builder.Expect(Subject::kEnvelope, Retagged(arguments[i], Operand::kValue), expected[i]);
  }
}

void GetContents(Builder& builder, const Query& query, Operand handle, std::optional<KeptPart> kept) {
  static constexpr std::array kNames = {"integers", "addresses", "large_counts"};
  // The arrays are as long as the model says, so the library must have agreed on that first.
  GetEnvelope(builder, query, handle);
  const Decoded contents = ContentsOf(builder.types(), query.type);
  std::vector<Operand> arguments = {handle}, arrays;
  const auto add = [&](const char* name, CType type, int64_t length) {
    arguments.push_back(Number(length + query.spare));
    arrays.push_back(builder.DeclareArray(name, type, length + query.spare));
    // A reproducer uses the array of an earlier step again.
    if (query.spare > 0) builder.Add(Op::kPoison, arrays.back());
  };
  for (int i = 0; i < NumberArrays(query.form); ++i)
    add(kNames[i], static_cast<CType>(i), std::ssize(contents.numbers[i]));
  add("datatypes", CType::kDatatype, std::ssize(contents.types));
  arguments.insert(arguments.end(), arrays.begin(), arrays.end());
  builder.Call(Function::kType_get_contents, query.form, arguments);

  for (int i = 0; i < NumberArrays(query.form); ++i) {
    const std::vector<Operand>& numbers = contents.numbers[i];
    const Operand poison = Number(i == 0 ? static_cast<int>(kPoisonWord) : kPoisonWord);
    for (int64_t at = 0; at < std::ssize(numbers) + query.spare; ++at) {
      builder.Expect(Subject::kContents, ElementOf(arrays[i], at),
                     at < std::ssize(numbers) ? numbers[at] : poison);
    }
  }
  for (int64_t at = 0; at < std::ssize(contents.types); ++at) {
    const TypeId child = contents.types[at];
    if (!IsLeaf(child) || LeafOf(child).f90 != F90Kind::kNone) continue;
    builder.Expect(Subject::kContents, ElementOf(arrays.back(), at),
                   {.kind = Operand::kLeaf, .ref = Index(child)});
  }
  for (int64_t at = 0; at < std::ssize(contents.types); ++at) {
    const Operand returned = ElementOf(arrays.back(), at);
    if (kept && kept->index == at) {
      builder.Add(Op::kSet, kept->variable, returned);
    } else if (!IsLeaf(contents.types[at])) {
      builder.Call(Function::kType_free, AddressOf(returned));
    }
  }
}

}  // namespace mpifuzz
