// C names and expressions for the variables, buffers and operands of one rank's plan.
#pragma once

#include "src/emit/declarations.h"

namespace mpifuzz {

class Names {
 public:
  // `poisons_statuses` fills them with junk first, so that a field that the library leaves out shows.
  Names(const Plan& plan, Declarations& declarations, bool poisons_statuses = false)
      : plan_(plan),
        declarations_(declarations),
        poisons_statuses_(poisons_statuses),
        variables_(plan.variables.size()),
        buffers_(plan.buffers.size()) {}

  std::string Spell(const Operand& operand);
  const std::string& OfBuffer(int32_t index);

  // A variable that the plan does not have.
  Declarations::Variable& Add(const std::string& stem, const std::string& type, Scope scope,
                              int64_t length = 0);
  Declarations& declarations() { return declarations_; }

 private:
  const std::string& OfVariable(int32_t index);
  std::string IndexOf(int64_t index);
  std::string Element(const Operand& operand);
  std::string List(const Operand& list);
  std::string UserFunction(TypeId type, bool ordered);

  const Plan& plan_;
  Declarations& declarations_;
  const bool poisons_statuses_;
  std::vector<std::string> variables_, buffers_;
  std::map<std::tuple<std::string, std::string, int, int>, int>
      in_scope_;  // Names given, by stem, type and scope.
};

}  // namespace mpifuzz
