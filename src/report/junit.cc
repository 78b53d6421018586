#include "src/report/junit.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/report/markup.h"

namespace mpifuzz {
namespace {

std::string Totals(const std::vector<JunitCase>& cases) {
  double seconds = 0;
  for (const JunitCase& one : cases) seconds += one.seconds;
  return fmt::format(R"(tests="{}" failures="{}" errors="0" skipped="{}" time="{:.3f}")", cases.size(),
                     std::ranges::count(cases, JunitCase::kFailed, &JunitCase::status),
                     std::ranges::count(cases, JunitCase::kSkipped, &JunitCase::status), seconds);
}

std::string OutcomeElement(const JunitCase& one) {
  const std::string message = MarkupText(one.detail.substr(0, one.detail.find('\n')));
  if (one.status == JunitCase::kPassed) return "";
  if (one.status == JunitCase::kSkipped) return fmt::format(R"(<skipped message="{}"/>)", message);
  return fmt::format(R"(<failure type="{}" message="{}">{}</failure>)", MarkupText(one.kind), message,
                     MarkupText(one.detail));
}

}  // namespace

std::string JunitXml(const std::vector<JunitSuite>& suites) {
  std::string xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"mpifuzz\">\n";
  for (const JunitSuite& suite : suites) {
    const std::string name = MarkupText(suite.name);
    xml += fmt::format("  <testsuite name=\"{}\" {}>\n", name, Totals(suite.cases));
    for (const JunitCase& one : suite.cases) {
      xml += fmt::format("    <testcase classname=\"{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n", name,
                         MarkupText(one.name), one.seconds, OutcomeElement(one));
    }
    xml += "  </testsuite>\n";
  }
  return xml + "</testsuites>\n";
}

}  // namespace mpifuzz
