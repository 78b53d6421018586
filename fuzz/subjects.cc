#include "fuzz/subjects.h"

#include "props/expected_failures.h"
#include "src/case/errors.h"

namespace mpifuzz {

GeneratorOptions SubjectOptions(std::string_view target) {
  if (target == "pack") return {.features = SelectFeatures({"pack"}, {})};
  if (target == "external32") return {.features = SelectFeatures({"external32"}, {})};
  if (target == "query") return {.features = SelectFeatures({"query", "decode", "status", "huge"}, {})};
  if (target == "self_send")
    return {.features = SelectFeatures({"messages"}, kRiskyInPrograms), .theme = Theme::kPrograms};
  throw InputError(std::string(target) + " is no fuzz target");
}

}  // namespace mpifuzz
