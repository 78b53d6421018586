#include "src/recording/file_cases.h"

#include <fmt/format.h>

#include <utility>

#include "src/case/print.h"
#include "src/recording/call_steps.h"
#include "src/recording/type_copier.h"

namespace mpifuzz {
namespace {

constexpr size_t kMostMembers = 8;

using Uses = std::vector<const Use*>;

// The calls that ranks made together: those of one name, through the views of one MPI_File_set_view.
std::vector<Uses> JointUses(const Recording& recording) {
  std::map<std::tuple<int32_t, std::string_view, int>, Uses> joint;
  for (const auto& [rank, uses] : recording.file_uses) {
    std::map<std::pair<int32_t, std::string_view>, int> earlier;
    for (const Use& use : uses) {
      Uses& together = joint[{use.view.number, NameOf(use), earlier[{use.view.number, NameOf(use)}]++}];
      if (together.size() < kMostMembers) together.push_back(&use);
    }
  }
  std::vector<Uses> all;
  all.reserve(joint.size());
  for (auto& [key, uses] : joint) all.push_back(std::move(uses));
  return all;
}

// Gives why there is none, or "".
std::string MakeFileCase(const Recording& recording, const Uses& uses, Case& c) {
  c = {.ranks = static_cast<int>(uses.size()), .types = TypeTable()};
  TypeCopier copier(recording, c.types);
  FileAccess step = FileAccessOf(*uses[0]);
  for (const Use* use : uses) {
    const Use::Data& data = use->data[step.Reads() ? kWritten : kRead];
    const std::array copies = {copier.Of(data.type, data.bottom), copier.Of(use->view.filetype, false),
                               copier.Of(use->view.etype, false)};
    for (const TypeCopier::Copy& copy : copies) {
      if (!copy.type) return copy.problem;
    }
    step.InMemory().push_back({data.count, *copies[0].type});
    step.Filetypes().push_back({1, *copies[1].type});
    step.etype = *copies[2].type;
    step.displacements.push_back(use->view.displacement);
    step.offsets.push_back(use->view.offset);
    (step.Reads() ? step.into_bottom : step.from_bottom) |= data.bottom;
  }
  step.overlay = step.pointer != FilePointer::kShared;
  std::string rule = BrokenRuleOf(c, step);
  // Where a pointer stood is not recorded, so the members may seem to meet.
  if (!rule.empty() && std::exchange(step.overlay, false)) rule = BrokenRuleOf(c, step);
  c.steps = {step};
  return rule;
}

}  // namespace

void MakeFileCases(const Recording& recording, Omissions& omissions,
                   const std::function<void(const TypeCase&)>& keep) {
  std::set<std::string> seen;
  const auto add = [&](const Uses& uses) {
    TypeCase one{"file", Case{.types = TypeTable()}, {std::string(NameOf(*uses[0]))}};
    const std::string problem = seen.size() < kMostTypeCases ? MakeFileCase(recording, uses, one.c)
                                                             : "there are 4000 such cases already";
    if (problem.empty() && seen.insert(PrintCase(one.c)).second) keep(one);
    if (!problem.empty() && uses.size() == 1)
      ++omissions[fmt::format("{}, since {}", NameOf(*uses[0]), problem)];
    return problem.empty();
  };
  for (const Uses& uses : JointUses(recording)) {
    if (uses.size() > 1 && add(uses)) continue;
    for (const Use* use : uses) add({use});
  }
}

}  // namespace mpifuzz
