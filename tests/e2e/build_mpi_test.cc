// build-mpi on trees that stand in for the libraries'. real_builds_test.sh has the real ones.
#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using BuildMpi = EndToEnd;

// Installs the arguments that configure got.
void MakeTree(const fs::path& top, const std::string& telling_folder, const std::string& build = "true") {
  fs::create_directories(top / telling_folder);
  WriteFile(top / "configure.ac", "");
  WriteScript(top / "configure", "echo configuring; echo \"$@\" >config.log; printf 'all:\\n\\t" + build +
                                     "\\ninstall:\\n\\tcp config.log %s/arguments\\n' \"${1#*=}\" >Makefile");
}

TEST_F(BuildMpi, BuildsACopyOfATreeAndKeepsTheLog) {
  MakeTree("mpich", "src/mpid");
  WriteScript("mpich/modules/yaksa/autogen.sh", "echo kernels \"$@\"");
  const auto before = FilesIn("mpich");
  const Result result = Execute(Mpifuzz(
      {"build-mpi", "mpich", "--prefix", "built", "--kernel-nesting", "3", "--configure=--enable-g=all"}));
  EXPECT_TRUE(Exits(0, result));
  EXPECT_THAT(result.out,
              AllOf(HasSubstr("configure: took"), HasSubstr("make: took"), HasSubstr("fuzz --mpi")));
  EXPECT_THAT(
      ReadFile("built/arguments"),
      AllOf(HasSubstr("-fsanitize=address,undefined"), HasSubstr("fuzzer-no-link"),
            HasSubstr("--with-device=ch4:ofi"), HasSubstr("engine=yaksa"), HasSubstr("--enable-g=all")));
  EXPECT_THAT(ReadFile("built/build.log"),
              AllOf(HasSubstr("kernels --pup-max-nesting=3"), HasSubstr("configuring")));
  EXPECT_EQ(FilesIn("mpich"), before);
  EXPECT_THAT(FilesIn("built"), testing::SizeIs(2));

  EXPECT_TRUE(Exits(0, Execute(Mpifuzz({"build-mpi", "mpich", "--prefix", "built", "--datatype-engine",
                                        "dataloop", "--cc", "gcc"}))));
  EXPECT_THAT(ReadFile("built/arguments"), AllOf(HasSubstr("ch3:nemesis"), HasSubstr("engine=dataloop"),
                                                 Not(HasSubstr("fuzzer-no-link"))));
}

TEST_F(BuildMpi, SaysWhichStepOfATarballFailed) {
  MakeTree("openmpi-9", "opal", "echo no room; false");
  ASSERT_TRUE(Exits(0, Execute({"tar", "czf", "source.tar.gz", "openmpi-9"})));
  const Result result = Execute(Mpifuzz({"build-mpi", "source.tar.gz", "--prefix", "built"}));
  EXPECT_TRUE(Exits(125, result));
  EXPECT_THAT(result.err,
              AllOf(HasSubstr("'make' failed"), HasSubstr("no room"), HasSubstr("built/build.log")));
  EXPECT_THAT(ReadFile("built/config.log"), HasSubstr("--disable-mpi-fortran"));
}

TEST_F(BuildMpi, RefusesBadInput) {
  MakeTree("openmpi", "opal");
  MakeTree("other", "src");
  WriteFile("junk.tar.gz", "junk");
  for (const auto& [arguments, cause] : std::vector<std::pair<Strings, std::string>>{
           {{"missing", "--prefix", "built"}, "missing: no such"},
           {{"junk.tar.gz", "--prefix", "built"}, "no tarball"},
           {{"other", "--prefix", "built"}, "not the source of MPICH or Open MPI"},
           {{"openmpi", "--prefix", "openmpi/built"}, "outside the source"},
           {{"openmpi", "--prefix", "two words"}, "no spaces"},
           {{"openmpi", "--prefix", "built", "--cc", "no-such-cc"}, "--cc"},
           {{"openmpi", "--prefix", "built", "--device", "ch3:sock"}, "for MPICH"}}) {
    const Result result = Execute(Mpifuzz({"build-mpi"}) + arguments);
    EXPECT_TRUE(Exits(2, result));
    EXPECT_THAT(result.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace mpifuzz::e2e
