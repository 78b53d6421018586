// What the parser accepts, and what it says about the rest.
#include <gmock/gmock.h>

#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/case/print.h"

namespace mpifuzz {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

// Written by format version 1, and so must always open.
constexpr const char* kEveryField =
    "mpifuzz-case 1\n"
    "ranks 2\n"
    "reading spans\n"
    "t0 = vector_c count=2 blocklength=1 stride=-3 type=MPI_INT\n"
    "t1 = darray size=2 rank=1 gsizes=[4,2] distribs=[cyclic,none] dargs=[default,1] psizes=[2,1] "
    "order=fortran type=t0\n"
    "t2 = part index=0 type=t1\n"
    "t3 = struct blocklengths=[] displacements=[] types=[]\n"
    "contents type=t0 form=c spare=2\n"
    "set_elements type=f90_real_p7 form=x elements=3\n"
    "crowd type=t3 count=10 rank=1\n"
    "external32 from=[1*t2+3] into=[2*MPI_INT] large=yes position=5 salt=7\n"
    "send from=[1*t0@stack,0*t3@static] from_join=struct from_packed=yes into=[3*MPI_INT] sender=1 "
    "mode=exchange get_count=c get_elements=x\n"
    "send from=[1*MPI_2INT] into=[1*MPI_2INT] into_join=hindexed_block into_packed=yes mode=synchronous "
    "comm_self=yes\n"
    "end\n";

std::string ErrorOf(const std::string& text) {
  try {
    ParseCase(text, "f.case");
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

std::string ErrorOfBody(const std::string& body) { return ErrorOf("mpifuzz-case 1\n" + body + "\nend\n"); }

TEST(CaseText, Version1OpensWhole) { EXPECT_EQ(PrintCase(ParseCase(kEveryField, "f")), kEveryField); }

TEST(CaseText, HowAFileWasSavedOrTypedMakesNoDifference) {
  const Case clean = ParseCase(
      "mpifuzz-case 1\nt0 = indexed blocklengths=[1,2] displacements=[4,0] type=MPI_INT\npack from=[1*t0] "
      "into=[3*MPI_INT]\nend\n",
      "f");
  EXPECT_EQ(clean, ParseCase("\xEF\xBB\xBF# note\r\n\r\n  MPIFUZZ-CASE\t1\r\nMine=INDEXED Type = mpi_int "
                             "displacements=[ 4, 0 ]\tblocklengths=[1,2] # why\r"
                             "Pack into=3 * MPI_Int from=mine  \r\n\r\nEND",
                             "f"));
}

TEST(CaseText, ASetupOpensHoweverItWasTyped) {
  EXPECT_EQ(PrintCase(ParseCase(
                "mpifuzz-case 1\r\nSETTING\tA_b=Ring  C=^x,y # why\r\n Transport TCP:Ucx \r\nend", "f")),
            "mpifuzz-case 1\ntransport tcp:ucx\nsetting A_b=ring C=^x,y\nend\n");
}

TEST(CaseText, EveryCutIsRefused) {
  const std::string whole = kEveryField;
  for (size_t length = 0; length + 1 < whole.size(); ++length)
    EXPECT_THAT(ErrorOf(whole.substr(0, length)), StartsWith("f.case:")) << length;
}

TEST(CaseText, ErrorsNameTheLineAndTheRule) {
  const std::vector<std::array<std::string, 3>> bad = {
      {"transport pigeon", "2", "must be shm, tcp or ib"},
      {"setting LD_PRELOAD=/evil.so", "2", "expected NAME=VALUE"},
      {"setting", "2", "expected NAME=VALUE"},
      {"setting A=1\nsetting a=2", "3", "given two values"},
      {"t = vektor count=1", "2", "'vektor' is not a constructor"},
      {"t = vector count=1 stride=1 type=MPI_INT", "2", "blocklength= is missing"},
      {"t = contiguous count=1 count=2 type=MPI_INT", "2", "given twice"},
      {"t = contiguous count=1.5 type=MPI_INT", "2", "a whole number"},
      {"t = contiguous count=99999999999999999999 type=MPI_INT", "2", "64 bits"},
      {"t = contiguous count=-1 type=MPI_INT", "2", "0 or more"},
      {"t = contiguous count=3000000000 type=MPI_INT", "2", "the _c form"},
      {"t = contiguous_c count=4611686018427387904 type=MPI_INT", "2", "2^60"},
      {"t = dup type=t", "2", "nor defined on an earlier line"},
      {"t = indexed blocklengths=[1] displacements=[0,1] type=MPI_INT", "2", "the same length"},
      {"t = subarray sizes=[2] subsizes=[2] starts=[1] order=c type=MPI_INT", "2", "5.1.3"},
      {"t = darray size=2 rank=0 gsizes=[5] distribs=[block] dargs=[2] psizes=[2] order=c type=MPI_INT", "2",
       "darg * psize"},
      {"ranks 0", "2", "between 1 and 128"},
      {"\ncontents type=MPI_INT", "3", "a named type has no contents"},
      {"send from=MPI_INT into=MPI_INT receiver=1", "2", "no such rank"},
      {"send from=MPI_INT into=MPI_INT32_T", "2", "prefix"},
      {"send from=2*MPI_INT into=MPI_INT", "2", "prefix"},
      {"pack from=MPI_INT into=2*MPI_INT", "2", "exactly the signature"},
      {"send from=[MPI_INT,MPI_INT] into=2*MPI_INT", "2", "joined or packed"},
      {"t = vector count=2 blocklength=1 stride=0 type=MPI_INT\npack from=2*MPI_INT into=t", "3",
       "must not overlap (MPI 4.1, 5.1.11)"},
      {"t = vector count=2 blocklength=1 stride=0 type=MPI_C_BOOL\npack from=t", "3", "every bit pattern"},
      {"pack from=2000000000*MPI_DOUBLE", "2", "64 MiB"},
      {"end\nsize type=MPI_INT", "3", "follows the line 'end'"},
  };
  for (const auto& [body, line, rule] : bad)
    EXPECT_THAT(ErrorOfBody(body), AllOf(StartsWith("f.case:" + line + ": "), HasSubstr(rule))) << body;
  EXPECT_THAT(ErrorOf("mpifuzz-case 2\nend"), HasSubstr("version 2 is unknown"));
  EXPECT_THAT(ErrorOf(std::string("\xFF\xFEm\0p\0", 6)), HasSubstr("UTF-8"));
}

TEST(CaseText, LimitsAreRefused) {
  std::string deep = "t0 = dup type=MPI_INT";
  for (int i = 1; i < kMaxDepth; ++i)
    deep += "\nt" + std::to_string(i) + " = dup type=t" + std::to_string(i - 1);
  EXPECT_EQ(ErrorOfBody(deep), "accepted");
  EXPECT_THAT(ErrorOfBody(deep + "\nlast = dup type=t255"), HasSubstr("f.case:258: nesting is limited"));
  EXPECT_THAT(ErrorOfBody(std::string(kMaxCaseBytes, ' ')),
              HasSubstr("f.case:2: a case is limited to 64 MiB"));
}

}  // namespace
}  // namespace mpifuzz
