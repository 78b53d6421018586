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
  for (int i = 0; i < kFirstProgramOperation - kFirstConstructorFeature; ++i) {
    names.push_back(InfoOf(static_cast<Constructor>(i)).name);
  }
  names.insert(names.end(),
               {"messages",  "partitioned", "collective", "neighbor",   "reduction",      "persistent",
                "buffered",  "sendrecv",    "wildcard",   "probe",      "cancel",         "pending",
                "in-place",  "comm",        "topology",   "proc-null",  "null-arguments", "threads",
                "lifecycle", "leaks",       "scale",      "many-ranks", "giant",          "rma",
                "io",        "connect",     "settings"});
  return names;
}

FeatureSelection SelectFeatures(const std::vector<std::string>& only, const std::vector<std::string>& skip) {
  FeatureSelection selection;
  Features named;
  for (const std::string& name : only) named.Set(FeatureNamed(name));
  const bool names_programs = named.AnyIn(kFirstProgramOperation, kFirstProgramVariation);
  const bool names_operations = named.AnyIn(0, kFirstVariation) || names_programs;
  const bool names_themes = named.AnyIn(kFirstTheme, kEndOfThemes);
  const auto narrow = [&](bool wanted, int first, int end) {
    for (int i = first; wanted && i < end; ++i)
      selection.allowed.Set(static_cast<Feature>(i), named.Has(static_cast<Feature>(i)));
  };
  narrow(names_operations || names_themes, 0, kFirstVariation);
  narrow(names_operations || names_themes, kFirstTheme, kFeatureCount);
  narrow(names_themes ? names_programs : names_operations, kFirstProgramOperation, kFirstProgramVariation);
  narrow(named.AnyIn(kFirstConstructorFeature, kFirstProgramOperation), kFirstConstructorFeature,
         kFirstProgramOperation);
  // Which code of a library does its MPI-IO is itself a setting.
  if (named.Has(Feature::kIo)) selection.allowed.Set(Feature::kSettings);
  selection.forced = named;
  selection.only_themes = names_themes;
  for (const std::string& name : skip) {
    if (named.Has(FeatureNamed(name))) throw InputError(fmt::format("{} is in both --only and --skip", name));
    selection.allowed.Set(FeatureNamed(name), false);
  }
  if (!selection.allowed.AnyIn(0, kFirstVariation) &&
      !selection.allowed.AnyIn(kFirstProgramOperation, kFirstProgramVariation))
    throw InputError("--skip leaves no operation to test");
  return selection;
}

}  // namespace mpifuzz
