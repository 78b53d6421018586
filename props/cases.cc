#include "props/cases.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <sstream>

#include "src/case/print.h"
#include "src/reduce/cost.h"
#include "src/reduce/minimize.h"

namespace mpifuzz {
namespace {

// RapidCheck wants a list, and asks for a new one after each success.
constexpr size_t kMaxShrinks = 400;

rc::Seq<Case> Shrinks(const Case& c) {
  std::vector<Case> smaller;
  const Cost cost = CostOf(c);
  ForEachNeighbor(c, [&](const Case& neighbor) {
    if (CostOf(neighbor) < cost) smaller.push_back(neighbor);
    return smaller.size() == kMaxShrinks;
  });
  return rc::seq::fromContainer(std::move(smaller));
}

}  // namespace

rc::Gen<Case> Cases(const GeneratorOptions& options, int ranks) {
  return [options, ranks](rc::Random random, int /*size*/) {
    GeneratorOptions seeded = options;
    seeded.seed = random.next();
    Case c;
    Generator(seeded).Generate(0, ranks != 0 ? ranks : seeded.seed % 4 == 0 ? 2 : 1, c);
    return rc::shrinkable::shrinkRecur(std::move(c), &Shrinks);
  };
}

void CheckProperty(int cases, const rc::Gen<Case>& generator,
                   const std::function<void(const Case&)>& property) {
  rc::detail::TestParams parameters = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr) {
    parameters.seed = 1;
    parameters.maxSuccess = cases;
  }
  const rc::detail::TestResult result =
      rc::detail::checkTestable([&] { property(*generator); }, rc::detail::TestMetadata(), parameters);
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

void showValue(const Case& c, std::ostream& out) {
  out << PrintCase(c);
}  // NOLINT(readability-identifier-naming)

}  // namespace mpifuzz
