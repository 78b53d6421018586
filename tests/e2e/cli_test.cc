// What mpifuzz does before it runs any library: options, case files, emit-c and installing.
#include "tests/e2e/support.h"

namespace mpifuzz::e2e {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::IsEmpty;
using Cli = EndToEnd;

const std::string kHeader = "mpifuzz-case 1\n";
const std::string kType = "column = vector count=8 blocklength=1 stride=8 type=MPI_DOUBLE\n";
const std::string kCase = kHeader + kType + "pack from=column into=8*MPI_DOUBLE\nend\n";

void ExpectRefusal(const Strings& arguments, const std::string& words) {
  SCOPED_TRACE(testing::PrintToString(arguments));
  const Result result = Execute(Mpifuzz(arguments));
  EXPECT_TRUE(Exits(2, result));
  EXPECT_THAT(result.err, HasSubstr(words));
  EXPECT_THAT(result.out, IsEmpty());
}

TEST_F(Cli, HelpNamesTheCommandsAndTheFeatures) {
  const Result help = Execute(Mpifuzz({"--help"}));
  EXPECT_TRUE(Exits(0, help));
  for (const char* command : {"fuzz", "replay", "minimize", "emit-c", "doctor", "merge", "build-mpi"})
    EXPECT_THAT(help.out, HasSubstr(std::string("  ") + command));
  EXPECT_THAT(Execute(Mpifuzz({"fuzz", "--help"})).out, HasSubstr("external32"));
}

TEST_F(Cli, RefusesBadCommands) {
  ExpectRefusal({}, "subcommand");
  ExpectRefusal({"fuss"}, "'fuss' is not a command");
  ExpectRefusal({"replay"}, "required");
  ExpectRefusal({"fuzz", "--colour"}, "--colour");
}

TEST_F(Cli, RefusesBadValuesAndNamesTheOption) {
  const std::vector<Strings> options = {
      {"--time", "soon"},
      {"--time", "0"},
      {"--time", "5s", "--cases", "5"},
      {"--cases", "0"},
      {"--seed", "-1"},
      {"--seed", "18446744073709551616"},
      {"--ranks", "0"},
      {"--jobs", "many"},
      {"--payload", "1T"},
      {"--env", "NO_VALUE"},
      {"--env", "A B=1"},
      {"--io-dir", "no-such-folder", "--launcher", "some-launcher -n {ranks}"},
      {"--transport", "pigeon"},
      {"--transport", "tcp", "--ranks", "1"},
      {"--transport", "shm", "--hosts", "a,b"},
      {"--hosts", "a,-oProxyCommand=x"},
      {"--launcher", "sh -n 4"},
      {"--launcher", "sh -n {ranks} {nodes}"},
      {"--transport", "self", "--ranks", "2"},
      {"--fail-on", "never"},
      {"--engine", "steam"},
      {"--corpus", "missing"},
      {"--only", "pack", "--skip", "pack"},
  };
  for (const Strings& option : options) ExpectRefusal(Strings{"fuzz"} + option, option[0]);
  EXPECT_THAT(FilesIn("."), IsEmpty());
}

TEST_F(Cli, ListsTheFeaturesForAnUnknownOne) {
  for (const char* option : {"--only", "--skip"}) {
    ExpectRefusal({"fuzz", option, "pack,teleport"}, "\"teleport\" is not a feature");
    ExpectRefusal({"fuzz", option, "teleport"}, "pack, send");
  }
}

TEST_F(Cli, RefusesALibraryThatIsNotThere) {
  fs::create_directory("empty");
  ExpectRefusal({"fuzz", "--mpi", "no-such-mpicc"}, "--mpi no-such-mpicc");
  ExpectRefusal({"doctor", "--mpi", "empty"}, "no bin/mpicc");
}

TEST_F(Cli, CannotTestWithNoLibraryOnThePath) {
  const Result result = Execute(Mpifuzz({"doctor"}), {"PATH=" + fs::current_path().string()});
  EXPECT_TRUE(Exits(125, result));
  EXPECT_THAT(result.err, AllOf(HasSubstr("no mpicc"), HasSubstr("--mpi")));
}

TEST_F(Cli, GivesTheFileAndLineOfABadCase) {
  const std::vector<std::pair<std::string, int>> cases = {
      {"mpifuzz-case 99\nend\n", 1},
      {std::string("\177ELF\0\1\2", 7), 1},
      {kHeader + "t = spiral count=1 type=MPI_INT\nend\n", 2},
      {kHeader + "t = contiguous count=-1 type=MPI_INT\nend\n", 2},
      {kHeader + "t = contiguous count=99999999999999999999 type=MPI_INT\nend\n", 2},
      {kHeader + kType + "size type=row\nend\n", 3},
      {kHeader + kType + "# The signatures differ.\npack from=column into=8*MPI_INT\nend\n", 4},
  };
  for (const auto& [text, line] : cases) {
    SCOPED_TRACE(text);
    WriteFile("bad.case", text);
    for (const char* command : {"emit-c", "replay", "minimize"})
      ExpectRefusal({command, "bad.case"}, "bad.case:" + std::to_string(line) + ":");
  }
}

TEST_F(Cli, RefusesACaseThatIsCutOff) {
  for (const size_t size : {size_t{0}, kHeader.size(), kHeader.size() + 20, kCase.rfind("end")}) {
    WriteFile("cut.case", kCase.substr(0, size));
    const Result result = Execute(Mpifuzz({"replay", "cut.case"}));
    EXPECT_TRUE(Exits(2, result));
    EXPECT_THAT(result.err, testing::ContainsRegex("cut.case:[1-4]:")) << size;
  }
}

TEST_F(Cli, RefusesMissingCases) {
  for (const char* command : {"emit-c", "replay", "minimize"})
    ExpectRefusal({command, "missing.case"}, "missing.case: No such file");
  fs::create_directory("empty");
  ExpectRefusal({"replay", "empty"}, "no .case file");
}

TEST_F(Cli, EmitsStrictC99) {
  WriteFile("column.case", kCase);
  const Result emitted = Execute(Mpifuzz({"emit-c", "column.case"}));
  ASSERT_TRUE(Exits(0, emitted));
  EXPECT_THAT(emitted.out,
              AllOf(HasSubstr(" * ranks: 1\n"), HasSubstr("MPI_Type_vector(8, 1, 8, MPI_DOUBLE")));
  WriteFile("column.c", emitted.out);
  EXPECT_TRUE(Exits(0, CompileStrictly("column.c")));
}

TEST_F(Cli, InstallsRelativeToWhereTheUserStands) {
  fs::create_directory("home");
  const Strings install = {DataFile("INSTALL"), DataFile("MPIFUZZ")};
  EXPECT_TRUE(Exits(2, Execute(install)));
  ASSERT_TRUE(Exits(0, Execute(install + Strings{"my prefix"},
                               {"BUILD_WORKING_DIRECTORY=" + fs::absolute("home").string()})));
  EXPECT_FALSE(fs::is_symlink("home/my prefix/bin/mpifuzz"));
  EXPECT_TRUE(Exits(0, Execute({"home/my prefix/bin/mpifuzz", "--version"})));
}

}  // namespace
}  // namespace mpifuzz::e2e
