// The predefined datatypes: the leaves of every datatype tree.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <string_view>

namespace mpifuzz {

// Names a leaf (below kLeafCount) or a derived type of one TypeTable.
enum class TypeId : int32_t {
#define BASIC(name, ...) k##name,
#define PAIR BASIC
#define F90 BASIC
#include "src/model/leaves.def"
#undef BASIC
#undef PAIR
#undef F90
  kFirstDerived
};

constexpr int kLeafCount = static_cast<int>(TypeId::kFirstDerived);
constexpr int Index(TypeId id) { return static_cast<int>(id); }
constexpr bool IsLeaf(TypeId id) { return id < TypeId::kFirstDerived; }
using LeafSet = std::bitset<kLeafCount>;

// Leaves that libraries tend to handle with the same code.
enum class Family : uint8_t {
  kPlain,
  kLong,
  kAddress,
  kWideChar,
  kBoolean,
  kComplex,
  kLongDouble,
  kFortran,
  kQuad,
  kPair,
  kF90,
};
constexpr int kFamilyCount = static_cast<int>(Family::kF90) + 1;

// Which bit patterns a scalar may hold. All but kAny need values made for them.
enum class Values : uint8_t { kAny, kLong, kUnsignedLong, kWideChar, kBoolean, kLongDouble };

// Booleans and long doubles always need them; the others only to fit external32.
constexpr bool NeedsMadeValues(Values values, bool external32) {
  return external32 ? values != Values::kAny : values == Values::kBoolean || values == Values::kLongDouble;
}

enum class F90Kind : uint8_t { kNone, kInteger, kReal, kComplex };

struct Leaf {
  std::string_view name;
  Family family = Family::kPlain;
  Values values = Values::kAny;
  int bytes = 0;
  int extent_bytes = 0;
  int alignment = 1;
  int scalar_bytes = 0;  // Half of `bytes` in a complex number.
  int external_scalar_bytes = 0;

  TypeId first{}, second{};  // Pairs only.
  int second_offset = 0;

  bool floating = false;  // A float or a double, or made of them.
  bool fortran = false;
  F90Kind f90 = F90Kind::kNone;
  int precision = -1, range = -1;  // -1 stands for MPI_UNDEFINED.

  bool IsComplex() const { return bytes == 2 * scalar_bytes; }
  bool IsPair() const { return family == Family::kPair; }
};

extern const std::array<Leaf, kLeafCount> kLeaves;
inline const Leaf& LeafOf(TypeId id) { return kLeaves[Index(id)]; }

// Ignores letter case.
std::optional<TypeId> FindLeaf(std::string_view name);

}  // namespace mpifuzz
