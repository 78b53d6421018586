#include "src/model/leaf.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace mpifuzz {
namespace {

template <class Scalar>
constexpr Leaf Basic(std::string_view name, int scalars, Family family, Values values, int external_bytes) {
  const int bytes = scalars * static_cast<int>(sizeof(Scalar));
  return {.name = name,
          .family = family,
          .values = values,
          .bytes = bytes,
          .extent_bytes = bytes,
          .alignment = alignof(Scalar),
          .scalar_bytes = sizeof(Scalar),
          .external_scalar_bytes = external_bytes,
          .floating = std::is_same_v<Scalar, float> || std::is_same_v<Scalar, double>};
}

template <class Scalar>
constexpr Leaf Parameterized(std::string_view name, F90Kind kind, int precision, int range, int scalars) {
  Leaf leaf = Basic<Scalar>(name, scalars, Family::kF90, Values::kAny, sizeof(Scalar));
  leaf.fortran = true;
  leaf.f90 = kind;
  leaf.precision = precision;
  leaf.range = range;
  return leaf;
}

constexpr int RoundUp(int value, int multiple) { return (value + multiple - 1) / multiple * multiple; }

constexpr std::array<Leaf, kLeafCount> MakeLeaves() {
  std::array<Leaf, kLeafCount> leaves = {
#define BASIC(name, scalar, scalars, family, values, external_bytes) \
  Basic<scalar>("MPI_" #name, scalars, Family::family, Values::values, external_bytes),
#define PAIR(pair, a, b) \
  Leaf{.name = "MPI_" #pair, .family = Family::kPair, .first = TypeId::k##a, .second = TypeId::k##b},
#define F90(name, kind, precision, range, scalar, scalars) \
  Parameterized<scalar>(#name, F90Kind::kind, precision, range, scalars),
#include "src/model/leaves.def"
  };
  for (int i = Index(TypeId::kCHARACTER); i < Index(TypeId::k2INT); ++i) leaves[i].fortran = true;
  for (Leaf& pair : leaves) {
    if (pair.family != Family::kPair) continue;
    const Leaf &first = leaves[Index(pair.first)], &second = leaves[Index(pair.second)];
    pair.values = first.values;
    pair.fortran = first.fortran;
    pair.bytes = first.bytes + second.bytes;
    pair.alignment = std::max(first.alignment, second.alignment);
    pair.second_offset = RoundUp(first.bytes, second.alignment);
    pair.extent_bytes = RoundUp(pair.second_offset + second.bytes, pair.alignment);
  }
  return leaves;
}

}  // namespace

constexpr std::array<Leaf, kLeafCount> kLeaves = MakeLeaves();

std::optional<TypeId> FindLeaf(std::string_view name) {
  const auto same_letter = [](unsigned char a, unsigned char b) {
    return std::tolower(a) == std::tolower(b);
  };
  for (int i = 0; i < kLeafCount; ++i) {
    if (std::ranges::equal(kLeaves[i].name, name, same_letter)) return TypeId{i};
  }
  return std::nullopt;
}

}  // namespace mpifuzz
