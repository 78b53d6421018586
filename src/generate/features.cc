#include "src/generate/features.h"

#include <fmt/format.h>
#include <strings.h>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

Feature FeatureNamed(const std::string& name) {
  const std::vector<std::string_view> names = FeatureNames();
  for (size_t i = 0; i < names.size(); ++i) {
    if (strcasecmp(std::string(names[i]).c_str(), name.c_str()) == 0) return static_cast<Feature>(i);
  }
  throw InputError(
      fmt::format("{:?} is not a feature of this version, which has: {}", name, fmt::join(names, ", ")));
}

}  // namespace

bool Features::AnyIn(int first, int end) const {
  for (int i = first; i < end; ++i) {
    if (bits_[i]) return true;
  }
  return false;
}

std::vector<std::string_view> FeatureNames() {
  std::vector<std::string_view> names = {"pack",     "send",     "external32", "query",       "decode",
                                         "status",   "huge",     "bottom",     "large-count", "lifetime",
                                         "empty",    "negative", "overlap",    "interleave",  "misaligned",
                                         "unpinned", "mixed",    "exotic",     "deep"};
  for (int i = 0; i < kFeatureCount - kFirstConstructorFeature; ++i) {
    names.push_back(InfoOf(static_cast<Constructor>(i)).name);
  }
  return names;
}

FeatureSelection SelectFeatures(const std::vector<std::string>& only, const std::vector<std::string>& skip) {
  FeatureSelection selection;
  Features named;
  for (const std::string& name : only) named.Set(FeatureNamed(name));
  const bool names_operations = named.AnyIn(0, kFirstVariation);
  const bool names_constructors = named.AnyIn(kFirstConstructorFeature, kFeatureCount);
  for (int i = 0; i < kFeatureCount; ++i) {
    const auto feature = static_cast<Feature>(i);
    if (i < kFirstVariation ? names_operations : i >= kFirstConstructorFeature && names_constructors) {
      selection.allowed.Set(feature, named.Has(feature));
    } else {
      selection.forced.Set(feature, named.Has(feature));
    }
  }
  for (const std::string& name : skip) {
    if (named.Has(FeatureNamed(name))) throw InputError(fmt::format("{} is in both --only and --skip", name));
    selection.allowed.Set(FeatureNamed(name), false);
  }
  if (!selection.allowed.AnyIn(0, kFirstVariation)) throw InputError("--skip leaves no operation to test");
  return selection;
}

}  // namespace mpifuzz
