#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace mpifuzz {

struct JunitCase {
  enum Status : uint8_t { kPassed, kFailed, kSkipped };

  std::string name;
  Status status{};
  std::string kind, detail;  // The first line of `detail` is the message.
  double seconds = 0;
};

struct JunitSuite {
  std::string name;
  std::vector<JunitCase> cases;
};

std::string JunitXml(const std::vector<JunitSuite>& suites);

}  // namespace mpifuzz
