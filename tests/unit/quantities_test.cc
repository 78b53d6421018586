#include "src/cli/quantities.h"

#include <gtest/gtest.h>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

TEST(Quantities, Times) {
  for (const char* text : {"90", "90s", "1.5m", "1m30s", "90 S", "1min 30sec"})
    EXPECT_EQ(ParseTime(text).count(), 90) << text;
  for (const char* text : {"", "0", "-5s", "s", "1m30", "1,5m", "1e3", "inf", "5x", "1.2.3"})
    EXPECT_THROW(ParseTime(text), InputError) << text;
}

TEST(Quantities, Payloads) {
  for (const char* text : {"21504", "21k", "21KB", "21 KiB"}) EXPECT_EQ(ParsePayload(text), 21504) << text;
  for (const char* text : {"0", "0.5", "5M", "-1", "many"})
    EXPECT_THROW(ParsePayload(text), InputError) << text;
}

}  // namespace
}  // namespace mpifuzz
