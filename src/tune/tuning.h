// The routes and settings of one library: those of its profiles that the library's own report bears out.
#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "src/generate/choices.h"
#include "src/tune/profile.h"
#include "src/tune/variables.h"

namespace mpifuzz {

// Thread-safe.
class Tuning {
 public:
  // Earlier profiles come first. `list_variables` takes a while, so it is called only once that is needed.
  // No setting changes a variable of `pinned`.
  Tuning(const std::vector<Profile>& profiles, const std::string& version, Strings pinned,
         std::function<std::string()> list_variables);

  // For cases that name none: the first over shared memory that needs no variable. Null if there is none.
  const Route* usual() const;

  // Those of a transport, or the one of that name. Any that `pinned` contradicts come last.
  std::vector<const Route*> Routes(std::string_view asked) const;
  const Route* RouteOf(const Setup& setup) const;
  bool Contradicted(const Route& route) const;

  // Settings for `route`, which may be empty as in a Setup. As `turn` counts up, each goes through all its
  // values.
  Setup Draw(const std::string& route, Theme theme, uint64_t seed, int64_t turn) const;

  // A setting from a file, as the library spells it. Nothing unless all its variables belong to settings of
  // the profiles, so that a stranger's case cannot set just anything.
  std::optional<Setting> Adopt(const Setting& setting) const;

  // The steps that are not valid under a setup.
  std::vector<Traits> Excluded(const Setup& setup) const;

  // The sizes at which the library changes protocol or cuts a message, those that the setup sets first.
  std::vector<int64_t> LimitsInForce(const Setup& setup) const;

  // The least of the sizes that the setup, `pinned` or the environment sets; 0 if they set none.
  int64_t SmallestFragment(const Setup& setup) const;

  size_t setting_count() const { return checked().knobs.size(); }

 private:
  struct Checked {
    ControlVariables variables;
    std::vector<Knob> knobs;                                 // One for each setting, with all its values.
    std::map<std::string, size_t, std::less<>> knob_of;      // By variable.
    std::map<std::string, std::string> spelling_of_lowered;  // Of each variable.
  };

  const Checked& checked() const;
  void AddKnob(Knob knob, const std::string& name) const;
  bool Reports(const Strings& names) const;
  std::optional<std::string_view> PinnedValue(std::string_view name) const;

  std::vector<Route> routes_;
  std::vector<Knob> families_;
  std::string prefix_;
  const Strings pinned_;
  const std::function<std::string()> list_variables_;
  mutable std::once_flag checking_;
  mutable Checked checked_;
};

}  // namespace mpifuzz
