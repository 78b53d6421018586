// What the statements of all ranks need declared: variables, tables and helper functions.
#pragma once

#include <map>

#include "src/emit/layout.h"
#include "src/plan/plan.h"

namespace mpifuzz {

std::string_view CName(CType type);

// Things are declared when first named, so only what the program uses appears.
class Declarations {
 public:
  // Whatever has the same key has the same name, on every rank and in every epoch.
  struct Key {
    std::string stem, type;
    bool is_array, lasting;
    int thread, ordinal;
    auto operator<=>(const Key&) const = default;
  };
  struct Variable {
    std::string name;
    int64_t length = 0;
    bool poisoned = false, is_static = false;
    std::string first_value;
  };

  Variable& Declare(const Key& key);
  std::string Fresh(const std::string& stem);

  // Adds text before main, once. Gives the name that stands for the `@` in it.
  const std::string& Define(const std::string& stem, const std::string& text);

  // Moves to a variable's declaration the line that first names it, if that only gives it a constant or
  // memory of a constant size.
  void TakeFirstValues(Lines& body);

  const Lines& definitions() const { return definitions_; }
  Lines OfVariables(bool all_static) const;
  Lines Poisoning() const;

 private:
  std::map<Key, Variable> variables_;
  std::vector<Key> order_;
  std::map<std::string, int> uses_;
  std::map<std::string, std::string> defined_;  // Names by text.
  Lines definitions_;
};

}  // namespace mpifuzz
