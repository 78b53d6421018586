// Reduction operations, and inputs for them whose result is exact in any order.
#pragma once

#include <span>

#include "src/model/leaf.h"

namespace mpifuzz {

// The two user-defined ones work on each byte of any type; kUserOrdered does not commute.
enum class Operator : uint8_t {
  kSum,
  kMax,
  kMin,
  kProd,
  kLand,
  kLor,
  kLxor,
  kBand,
  kBor,
  kBxor,
  kMaxloc,
  kMinloc,
  kUser,
  kUserOrdered
};
constexpr bool IsUserDefined(Operator op) { return op >= Operator::kUser; }

// Whether a predefined operation takes the type (MPI 4.1, 6.9.2), and the model can give its exact result.
bool Takes(Operator op, TypeId type);

// The scalar at offset `i` of a buffer holds low + (i + salt) % 101 % modulus.
struct SmallNumbers {
  int16_t low = 0;
  int16_t modulus = 0;  // 0 if any bits will do.

  int At(int64_t salted_offset) const { return low + static_cast<int>(salted_offset % 101 % modulus); }
};

// For the input of one of `members`.
SmallNumbers NumbersFor(Operator op, TypeId type, int member, int members);

void StoreNumber(TypeId basic, uint8_t* to, long double value);
std::string_view CNameOfScalar(TypeId basic);

// An addition whose sign depends on the left operand: associative, but not commutative.
constexpr uint8_t CombineUserBytes(bool ordered, uint8_t left, uint8_t right) {
  return ordered && left % 2 != 0 ? left - right : left + right;
}
constexpr std::string_view UserBytesInC(bool ordered) {
  return ordered ? "a[i] % 2 ? a[i] - b[i] : a[i] + b[i]" : "a[i] + b[i]";
}

// left = left op right, on entries that lie end to end.
void Combine(Operator op, TypeId type, std::span<uint8_t> left, const uint8_t* right);

}  // namespace mpifuzz
