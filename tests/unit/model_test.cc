// The model against answers worked out by hand from the standard's definitions.
#include <gmock/gmock.h>

#include "src/case/parse.h"
#include "src/model/entries.h"
#include "src/model/scalar_values.h"

namespace mpifuzz {
namespace {

using testing::ElementsAre;
using testing::Pair;

// The last type that `definitions` makes.
struct Defined {
  explicit Defined(const std::string& definitions)
      : types(ParseCase("mpifuzz-case 1\n" + definitions + "\nend", "test").types),
        id(TypeId{types.end() - 1}),
        shape(types.ShapeOf(id)) {}

  std::vector<std::pair<int64_t, int64_t>> Runs() const {
    std::vector<std::pair<int64_t, int64_t>> runs;
    for (const Run& run : types.RunsOf(id)) runs.emplace_back(run.offset_bytes, run.bytes);
    return runs;
  }

  TypeTable types;
  TypeId id;
  Shape shape;
};

constexpr const char* kDoubleAndChar =
    "s = struct blocklengths=[1,1] displacements=[0,8] types=[MPI_DOUBLE,MPI_CHAR]\n";

TEST(Model, AStructIsPaddedToItsStrictestMember) {
  const Defined t(kDoubleAndChar);
  EXPECT_EQ(t.shape.bytes, 9);
  EXPECT_EQ(t.shape.bounds, (Bounds{0, 16}));
  EXPECT_EQ(t.shape.true_bounds, (Bounds{0, 9}));
  EXPECT_TRUE(t.shape.bounds_agreed);
}

TEST(Model, ANegativeStrideRunsDownwards) {
  const Defined t(std::string(kDoubleAndChar) + "v = vector count=3 blocklength=1 stride=-2 type=s");
  EXPECT_EQ(t.shape.bounds, (Bounds{-64, 16}));
  EXPECT_THAT(t.Runs(),
              ElementsAre(Pair(0, 8), Pair(8, 1), Pair(-32, 8), Pair(-24, 1), Pair(-64, 8), Pair(-56, 1)));
}

TEST(Model, MarkersOfANegativeExtentCross) {
  const Defined t("r = resized lb=0 extent=-4 type=MPI_INT\nc = contiguous count=3 type=r");
  EXPECT_EQ(t.shape.bounds, (Bounds{-8, -4}));
  EXPECT_EQ(t.shape.true_bounds, (Bounds{-8, 4}));
  EXPECT_TRUE(t.shape.bounds_agreed);
}

TEST(Model, ABlockOfLengthZeroAddsNothing) {
  const Defined t("t = struct blocklengths=[1,0] displacements=[0,100] types=[MPI_CHAR,MPI_DOUBLE]");
  EXPECT_EQ(t.shape.bounds, (Bounds{0, 1}));
  EXPECT_TRUE(t.shape.bounds_agreed);
}

TEST(Model, ASubarrayInFortranOrderVariesItsFirstIndexFastest) {
  const Defined t("t = subarray sizes=[4,3] subsizes=[2,2] starts=[1,1] order=fortran type=MPI_CHAR");
  EXPECT_EQ(t.shape.bounds, (Bounds{0, 12}));
  EXPECT_THAT(t.Runs(), ElementsAre(Pair(5, 2), Pair(9, 2)));
}

TEST(Model, ACyclicShareMayEndInAShortBlock) {
  const Defined t(
      "t = darray size=2 rank=1 gsizes=[7] distribs=[cyclic] dargs=[2] psizes=[2] order=c type=MPI_CHAR");
  EXPECT_THAT(t.Runs(), ElementsAre(Pair(2, 2), Pair(6, 1)));
}

TEST(Model, APairHasAGapAndTwoElements) {
  const Defined t("t = dup type=MPI_SHORT_INT");
  EXPECT_EQ(t.shape.elements, 2);
  EXPECT_EQ(t.shape.Extent(), 8);
  EXPECT_THAT(t.Runs(), ElementsAre(Pair(0, 2), Pair(4, 4)));
}

TEST(Model, AHugeTypeNeedsNoMemory) {
  const Defined t("t = vector_c count=1099511627776 blocklength=2 stride=3 type=MPI_INT");
  EXPECT_EQ(t.shape.bytes, int64_t{8} << 40);
  EXPECT_EQ(t.shape.Extent(), (int64_t{12} << 40) - 4);
}

TEST(Model, WhereLibrariesDifferEachReadingHasItsExtent) {
  const auto extents = [](const Defined& t) {
    EXPECT_FALSE(t.shape.bounds_agreed);
    return std::array{t.types.BoundsUnder(t.id, Reading::kStandard).Extent(),
                      t.types.BoundsUnder(t.id, Reading::kSpans).Extent(),
                      t.types.BoundsUnder(t.id, Reading::kPaddedSpans).Extent()};
  };
  EXPECT_THAT(extents(Defined("t = hvector count=2 blocklength=1 stride=5 type=MPI_INT")),
              ElementsAre(12, 9, 12));
  EXPECT_THAT(extents(Defined("r = resized lb=0 extent=4 type=MPI_INT\nt = struct blocklengths=[1,1] "
                              "displacements=[0,16] types=[r,MPI_INT]")),
              ElementsAre(4, 20, 20));
  EXPECT_THAT(extents(Defined("r = resized lb=0 extent=5 type=MPI_INT\nt = struct blocklengths=[1,1] "
                              "displacements=[0,8] types=[r,r]")),
              ElementsAre(13, 13, 16));
  EXPECT_THAT(extents(Defined("e = contiguous count=0 type=MPI_INT\nt = struct blocklengths=[1,1] "
                              "displacements=[0,100] types=[MPI_INT,e]")),
              ElementsAre(4, 100, 100));
}

TEST(Model, ResizingPinsTheExtentButNotTheTrueBounds) {
  const Defined t(
      "e = contiguous count=0 type=MPI_INT\ns = struct blocklengths=[1,1] displacements=[0,100] "
      "types=[MPI_INT,e]\nr = resized lb=0 extent=4 type=s");
  EXPECT_TRUE(t.shape.bounds_agreed);
  EXPECT_FALSE(t.shape.true_bounds_agreed);
}

TEST(Model, InterleavedColumnsOverlapOnlyPastTheLast) {
  const Defined t("v = vector count=2 blocklength=1 stride=3 type=MPI_INT\nr = resized lb=0 extent=4 type=v");
  EXPECT_FALSE(Overlaps(t.types, t.id, 3));
  EXPECT_TRUE(Overlaps(t.types, t.id, 4));
}

template <class T>
std::vector<uint8_t> External(TypeId leaf, T value) {
  std::vector<uint8_t> bytes(LeafOf(leaf).external_scalar_bytes);
  ToExternal32(LeafOf(leaf), reinterpret_cast<const uint8_t*>(&value), bytes.data());
  return bytes;
}

TEST(Model, External32IsBigEndianWithFixedSizes) {
  EXPECT_THAT(External(TypeId::kLONG, -2L), ElementsAre(0xff, 0xff, 0xff, 0xfe));
  EXPECT_THAT(External(TypeId::kWCHAR, L'\x20ac'), ElementsAre(0x20, 0xac));
  EXPECT_THAT(External(TypeId::kFLOAT, 1.0F), ElementsAre(0x3f, 0x80, 0, 0));
  EXPECT_THAT(External(TypeId::kLONG_DOUBLE, -2.5L),
              ElementsAre(0xc0, 0x00, 0x40, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
}

}  // namespace
}  // namespace mpifuzz
