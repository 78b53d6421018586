// The interpreter and the C program that is printed for a case must reach the same verdict.
#include <gtest/gtest.h>

#include "props/cases.h"
#include "props/mpi_under_test.h"
#include "src/campaign/reproducer.h"
#include "src/emit/emit_c.h"

namespace mpifuzz {
namespace {

// Libraries have races here, so that two runs of one program need not agree.
const std::vector<std::string> kRacy = {"comm", "topology"};

void CheckAgreement(int cases, const std::vector<std::string>& only, int64_t payload_bytes, Theme theme = {},
                    int ranks = 0) {
  Runner runner(MpiUnderTest());
  const GeneratorOptions options{
      .features = SelectFeatures(only, theme == Theme::kThreads ? kRacy : std::vector<std::string>{"deep"}),
      .capabilities = runner.World(1).Facts().capabilities,
      .mean_payload_bytes = payload_bytes,
      .theme = theme};
  CheckProperty(cases, Cases(options, ranks), [&](const Case& c) {
    runner.StopAll();
    const std::optional<FailedCase> failed = runner.Run(c, kConfirmHangLimit);
    if (failed) RC_PRE(failed->failure.kind == Failure::kMismatch);
    const std::string program =
        EmitC(c, {.title = "A test"}, failed ? std::optional(failed->failure) : std::nullopt);
    const ProgramResult result = Reproducer(MpiUnderTest(), program, c).Run(std::chrono::seconds(30));
    RC_LOG() << program << result.output;
    RC_ASSERT(result.kind == (failed ? ProgramResult::kFailed : ProgramResult::kPassed));
  });
}

TEST(EmittedC, AgreesOnAnyCase) { CheckAgreement(16, {}, 64); }
TEST(EmittedC, AgreesOnValuesThatMustBeMade) {
  CheckAgreement(14, {"pack", "external32", "exotic", "vector", "resized"}, 200);
}
TEST(EmittedC, AgreesOnAbsoluteAddressesAndLongBuffers) {
  CheckAgreement(6, {"pack", "send", "bottom", "exotic"}, 5000);
}

TEST(EmittedC, AgreesOnProgramsOfOneRank) { CheckAgreement(8, {}, 40, Theme::kPrograms, 1); }
TEST(EmittedC, AgreesOnProgramsOfThreeRanks) { CheckAgreement(5, {}, 40, Theme::kPrograms, 3); }
TEST(EmittedC, AgreesOnWindows) { CheckAgreement(3, {}, 40, Theme::kOneSided, 1); }
TEST(EmittedC, AgreesOnFiles) { CheckAgreement(4, {}, 40, Theme::kFiles, 2); }
TEST(EmittedC, AgreesOnThreads) { CheckAgreement(2, {"collective"}, 40, Theme::kThreads, 1); }

}  // namespace
}  // namespace mpifuzz
