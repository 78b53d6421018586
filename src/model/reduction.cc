#include "src/model/reduction.h"

#include <algorithm>
#include <cstring>

#include "src/model/scalar_values.h"

namespace mpifuzz {
namespace {

enum class Kind : uint8_t {
  kNone,
  kSigned,
  kUnsigned,
  kOtherInteger,
  kFloating,
  kComplex,
  kBoolean,
  kByte,
  kPair
};

Kind KindOf(TypeId type) {
  using enum TypeId;
  if (!IsLeaf(type)) return Kind::kNone;
  if (LeafOf(type).IsPair()) return Kind::kPair;
  switch (type) {
    case kSIGNED_CHAR:
    case kSHORT:
    case kINT:
    case kLONG:
    case kLONG_LONG:
    case kINT8_T:
    case kINT16_T:
    case kINT32_T:
    case kINT64_T:
      return Kind::kSigned;
    case kUNSIGNED_CHAR:
    case kUNSIGNED_SHORT:
    case kUNSIGNED:
    case kUNSIGNED_LONG:
    case kUNSIGNED_LONG_LONG:
    case kUINT8_T:
    case kUINT16_T:
    case kUINT32_T:
    case kUINT64_T:
      return Kind::kUnsigned;
    case kAINT:
    case kOFFSET:
    case kCOUNT:
    case kINTEGER:
    case kINTEGER1:
    case kINTEGER2:
    case kINTEGER4:
    case kINTEGER8:
      return Kind::kOtherInteger;
    case kFLOAT:
    case kDOUBLE:
    case kLONG_DOUBLE:
    case kREAL:
    case kDOUBLE_PRECISION:
    case kREAL4:
    case kREAL8:
      return Kind::kFloating;
    case kC_FLOAT_COMPLEX:
    case kC_DOUBLE_COMPLEX:
    case kC_LONG_DOUBLE_COMPLEX:
    case kCXX_FLOAT_COMPLEX:
    case kCXX_DOUBLE_COMPLEX:
    case kCXX_LONG_DOUBLE_COMPLEX:
    case kCOMPLEX:
    case kDOUBLE_COMPLEX:
      return Kind::kComplex;
    case kC_BOOL:
    case kCXX_BOOL:
      return Kind::kBoolean;
    case kBYTE:
      return Kind::kByte;
    default:
      return Kind::kNone;
  }
}

bool IsInteger(Kind kind) { return kind >= Kind::kSigned && kind <= Kind::kOtherInteger; }
bool IsLogical(Operator op) { return op >= Operator::kLand && op <= Operator::kLxor; }
bool IsBitwise(Operator op) { return op >= Operator::kBand && op <= Operator::kBxor; }
bool Locates(Operator op) { return op == Operator::kMaxloc || op == Operator::kMinloc; }

// Calls use(zero of the C type, its name).
template <class Use>
auto WithScalar(TypeId basic, Use use) {
  const Kind kind = KindOf(basic);
  const int bytes = LeafOf(basic).scalar_bytes;
  if (kind == Kind::kFloating || kind == Kind::kComplex) {
    return bytes == 4 ? use(0.0F, "float") : bytes == 8 ? use(0.0, "double") : use(0.0L, "long double");
  }
  if (kind == Kind::kUnsigned) {
    if (bytes <= 2) return bytes == 1 ? use(uint8_t{}, "unsigned char") : use(uint16_t{}, "unsigned short");
    return bytes == 4 ? use(uint32_t{}, "unsigned") : use(uint64_t{}, "unsigned long long");
  }
  if (bytes <= 2) return bytes == 1 ? use(int8_t{}, "signed char") : use(int16_t{}, "short");
  return bytes == 4 ? use(int32_t{}, "int") : use(int64_t{}, "long long");
}

// A long double holds every 64-bit integer exactly.
long double LoadNumber(TypeId basic, const uint8_t* from) {
  return WithScalar(basic, [&](auto value, const char* /*name*/) {
    std::memcpy(&value, from, ValueBytes(LeafOf(basic)));
    return static_cast<long double>(value);
  });
}

long double CombineNumbers(Operator op, long double left, long double right) {
  switch (op) {
    case Operator::kSum:
      return left + right;
    case Operator::kProd:
      return left * right;
    case Operator::kMax:
      return std::max(left, right);
    case Operator::kMin:
      return std::min(left, right);
    case Operator::kLand:
      return left != 0 && right != 0 ? 1 : 0;
    case Operator::kLor:
      return left != 0 || right != 0 ? 1 : 0;
    default:
      return (left != 0) != (right != 0) ? 1 : 0;
  }
}

uint8_t CombineBytes(Operator op, uint8_t left, uint8_t right) {
  if (IsUserDefined(op)) return CombineUserBytes(op == Operator::kUserOrdered, left, right);
  return op == Operator::kBand ? left & right : op == Operator::kBor ? left | right : left ^ right;
}

// Of equal values, the lower index wins (MPI 4.1, 6.9.4).
void CombinePair(Operator op, const Leaf& pair, uint8_t* left, const uint8_t* right) {
  const auto key = [&](const uint8_t* at) {
    const long double value = LoadNumber(pair.first, at);
    return std::pair(op == Operator::kMaxloc ? -value : value,
                     LoadNumber(pair.second, at + LeafOf(pair.first).bytes));
  };
  if (key(right) < key(left)) std::memcpy(left, right, pair.bytes);
}

}  // namespace

bool Takes(Operator op, TypeId type) {
  const Kind kind = KindOf(type);
  if (Locates(op)) return kind == Kind::kPair;
  if (IsBitwise(op)) return IsInteger(kind) || kind == Kind::kByte;
  if (IsLogical(op)) return kind == Kind::kSigned || kind == Kind::kUnsigned || kind == Kind::kBoolean;
  // The sign of a zero in a complex product depends on the order.
  return IsInteger(kind) || kind == Kind::kFloating || (kind == Kind::kComplex && op == Operator::kSum);
}

SmallNumbers NumbersFor(Operator op, TypeId type, int member, int members) {
  constexpr int kMostFactorsOfTwo = 6;
  if (IsUserDefined(op) || IsBitwise(op)) return {};
  if (IsLogical(op)) return {0, 2};
  if (Locates(op)) return {-2, 5};
  if (op == Operator::kProd) return {1, static_cast<int16_t>(member < kMostFactorsOfTwo ? 2 : 1)};
  if (op != Operator::kSum && IsInteger(KindOf(type))) return {};
  const int modulus = LeafOf(type).bytes == 1 ? std::min(127 / members + 1, 101) : 101;
  return {static_cast<int16_t>(KindOf(type) == Kind::kUnsigned ? 0 : -modulus / 2),
          static_cast<int16_t>(modulus)};
}

void StoreNumber(TypeId basic, uint8_t* to, long double value) {
  WithScalar(basic, [&]<class Scalar>(Scalar /*zero*/, const char* /*name*/) {
    const auto scalar = static_cast<Scalar>(value);
    std::memcpy(to, &scalar, ValueBytes(LeafOf(basic)));
  });
}

std::string_view CNameOfScalar(TypeId basic) {
  return WithScalar(basic, [](auto /*zero*/, const char* name) { return name; });
}

void Combine(Operator op, TypeId type, std::span<uint8_t> left, const uint8_t* right) {
  if (IsUserDefined(op) || IsBitwise(op)) {
    for (size_t at = 0; at < left.size(); ++at) left[at] = CombineBytes(op, left[at], right[at]);
    return;
  }
  const Leaf& leaf = LeafOf(type);
  for (size_t at = 0; at < left.size(); at += Locates(op) ? leaf.bytes : leaf.scalar_bytes) {
    if (Locates(op)) {
      CombinePair(op, leaf, &left[at], right + at);
    } else {
      StoreNumber(type, &left[at],
                  CombineNumbers(op, LoadNumber(type, &left[at]), LoadNumber(type, right + at)));
    }
  }
}

}  // namespace mpifuzz
