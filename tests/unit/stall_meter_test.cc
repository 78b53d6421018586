#include "src/launch/stall_meter.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

namespace mpifuzz {
namespace {

class StallMeterTest : public testing::Test {
 protected:
  void TearDown() override {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }

  void StartChild(void (*forever)()) {
    child_ = fork();
    ASSERT_GE(child_, 0);
    while (child_ == 0) forever();
  }

  // The time counted once it reaches 50 ms, or after `samples`.
  Seconds Measure(int samples) {
    StallMeter meter;
    Seconds counted{};
    for (; samples > 0 && counted < kEnough; --samples) {
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
      counted = meter.Sample({&child_, 1});
    }
    return counted;
  }

  static constexpr Seconds kEnough{0.05};
  pid_t child_ = -1;
};

TEST_F(StallMeterTest, SpinningCounts) {
  StartChild([] { getppid(); });
  EXPECT_GE(Measure(5000), kEnough);
}

TEST_F(StallMeterTest, SleepingCounts) {
  StartChild([] { pause(); });
  EXPECT_GE(Measure(5000), kEnough);
}

TEST_F(StallMeterTest, BeingDeniedTheProcessorDoesNot) {
  StartChild([] { getppid(); });
  kill(child_, SIGSTOP);
  waitpid(child_, nullptr, WUNTRACED);
  EXPECT_EQ(Measure(40), Seconds::zero());
}

}  // namespace
}  // namespace mpifuzz
