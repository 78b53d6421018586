// C names and expressions for the variables, buffers and operands of a plan.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "src/plan/plan.h"

namespace mpifuzz {

std::string_view CName(CType type);

// A thing gets its name when first spelled, so only what the program uses is declared.
class Names {
 public:
  explicit Names(const Plan& plan)
      : plan_(plan), variables_(plan.variables.size()), buffers_(plan.buffers.size()) {}

  std::string Spell(const Operand& operand);
  const std::string& OfBuffer(int32_t index);
  std::string Fresh(const std::string& stem);

  // Empty where not used.
  const std::vector<std::string>& variables() const { return variables_; }

  // The definitions of the long lists that were spelled by name.
  const std::vector<std::string>& tables() const { return tables_; }

 private:
  const std::string& OfVariable(int32_t index);
  std::string Element(const Operand& operand);

  const Plan& plan_;
  std::vector<std::string> variables_, buffers_, tables_;
  std::map<std::string, int> uses_;
};

}  // namespace mpifuzz
