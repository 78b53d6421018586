// Edits of the steps of programs.
#include <bit>

#include "src/case/validate.h"
#include "src/reduce/reducers.h"

namespace mpifuzz {
namespace {

constexpr int kMostOptionsKept = 3;

// Resets the options whose bits are not in `kept`, counting only those that are set. Gives how many were.
int KeepOptions(Step& step, uint64_t kept) {
  int options = 0;
  ForEachField(step, [&]<class Field>(std::string_view name, Field& field) {
    if (std::is_same_v<Field, std::vector<Piece>> || std::is_same_v<Field, TypeId> || field == Field{})
      return;
    if (name == "salt" || (kept >> options++ & 1) == 0) field = {};
  });
  return options;
}

TypeId FirstLeafOf(const TypeTable& types, TypeId type) {
  while (!IsLeaf(type) && !types.NodeOf(type).children.empty()) type = types.NodeOf(type).children[0];
  return IsLeaf(type) ? type : TypeId::kCHAR;
}

// From the simplest up. None is the layouts as they are.
std::vector<std::optional<Piece>> PlainLayouts(const TypeTable& types, const Step& any) {
  const Operation& step = *OperationOf(any);
  const bool of_file = std::holds_alternative<FileAccess>(any);
  if (step.from.empty()) return {std::nullopt};
  const TypeId leaf = FirstLeafOf(types, step.from[0].type);
  const int64_t same_size =
      std::max(BytesOf(types, step.from[0]), of_file ? BytesOf(types, step.into[0]) : 0) /
      types.ShapeOf(leaf).bytes;
  std::vector<std::optional<Piece>> layouts = {Piece{1, leaf}, Piece{same_size, leaf}, std::nullopt};
  // The default operation takes an int, so an operation and its special type can go together.
  if (LeafOf(leaf).family != Family::kPlain)
    layouts.insert(layouts.begin(), Piece{std::min<int64_t>(same_size, 1), TypeId::kINT});
  return layouts;
}

bool EditLayouts(const Case& c, size_t step, const Offer& offer) {
  const Operation& original = *OperationOf(c.steps[step]);
  const auto edit = [&](auto change) {
    return offer([&](Draft& d) { change(*OperationOf(d.steps[step])); });
  };
  for (const std::optional<Piece>& plain : PlainLayouts(c.types, c.steps[step])) {
    if (plain && edit([&](Operation& s) { s.from = s.into = {*plain}; })) return true;
  }
  for (const auto side : {&Operation::from, &Operation::into}) {
    const std::vector<Piece>& layouts = original.*side;
    for (size_t i = 0; i < layouts.size(); ++i) {
      if (edit([&](Operation& s) { s.from = s.into = {layouts[i]}; })) return true;
      if (layouts.size() > 1 && edit([&](Operation& s) { (s.*side).erase((s.*side).begin() + i); }))
        return true;
      if (!IsLeaf(layouts[i].type) && ObjectBounds(c.types, layouts[i]) && offer([&](Draft& d) {
            (OperationOf(d.steps[step])->*side)[i] =
                PlainSide(c.types, {{layouts[i]}}, kMaxMagnitude, d).pieces[0];
          }))
        return true;
    }
  }
  return offer([&](Draft& d) { ForEachPiece(d.steps[step], [](Piece& piece) { piece.shift_bytes = 0; }); });
}

// The lists that members take in turn, and either end by itself.
bool EditViews(const FileAccess& original, size_t step, const Offer& offer) {
  const auto edit = [&](auto change) {
    return offer([&](Draft& d) { change(std::get<FileAccess>(d.steps[step])); });
  };
  if (edit([](FileAccess& s) { s.Filetypes() = {{1, s.etype}}; }) || edit([](FileAccess& s) { s.Reverse(); }))
    return true;
  for (size_t i = 0; i < std::max(original.from.size(), original.into.size()); ++i) {
    if (edit([=](FileAccess& s) {
          for (std::vector<Piece>* side : {&s.from, &s.into}) *side = {(*side)[i % side->size()]};
        }))
      return true;
  }
  for (Numbers FileAccess::* list : {&FileAccess::displacements, &FileAccess::offsets}) {
    for (size_t i = 0; i < (original.*list).size(); ++i) {
      if (edit([=](FileAccess& s) { (s.*list).erase((s.*list).begin() + i); })) return true;
    }
  }
  return false;
}

// A datatype's own bug shows without the rest of the step.
bool ReplaceByTransfer(const Case& c, size_t step, const Offer& offer) {
  const Operation& original = *OperationOf(c.steps[step]);
  for (const std::vector<Piece>* layouts : {&original.from, &original.into}) {
    for (Piece piece : *layouts) {
      for (int copies = 1; copies <= 2 && !IsLeaf(piece.type) && ObjectBounds(c.types, piece);
           ++copies, piece.count *= 2) {
        for (const bool is_source : {true, false}) {
          if (offer([&](Draft& d) {
                Transfer transfer{.verb = Carrier::kSend, .from = {{piece}}, .receiver = d.ranks > 1 ? 1 : 0};
                transfer.into = PlainSide(c.types, transfer.from, kMaxMagnitude, d);
                if (!is_source) std::swap(transfer.from, transfer.into);
                d.steps[step] = transfer;
              })) {
            return true;
          }
        }
      }
    }
  }
  return false;
}

// Changes every step that is on the same communicator.
bool EditComm(const Comm& comm, const Offer& offer) {
  const auto edit = [&](auto change) {
    return offer([&](Draft& d) {
      for (Step& step : d.steps) {
        if (Operation* const other = OperationOf(step); other != nullptr && other->comm == comm)
          change(other->comm);
      }
    });
  };
  for (size_t i = 0; i < comm.size(); ++i) {
    if (edit([=](Comm& levels) { levels.erase(levels.begin() + i); })) return true;
    if (edit([=](Comm& levels) { levels.erase(levels.begin(), levels.begin() + i + 1); })) return true;
    if (edit([=](Comm& levels) { levels[i] = {}; })) return true;
    bool taken = false;
    CommLevel::Fields(comm[i], [&](std::string_view name, const auto& /*field*/) {
      taken = taken || edit([&](Comm& levels) {
                CommLevel::Fields(levels[i], [&]<class Field>(std::string_view other, Field& field) {
                  field = other == name ? Field{} : field;
                });
              });
    });
    for (size_t d = 0; d < comm[i].dims.size(); ++d) {
      taken = taken || edit([=](Comm& levels) {
                for (Numbers* list : {&levels[i].dims, &levels[i].periods}) {
                  if (d < list->size()) list->erase(list->begin() + d);
                }
              });
    }
    if (taken) return true;
  }
  return false;
}

// A barrier or a bare completion is enough for a failure that is about the request or the communicator.
bool ChangeVerb(const Case& c, size_t step, const Offer& offer) {
  const Operation& original = *OperationOf(c.steps[step]);
  const auto* collective = std::get_if<Collective>(&c.steps[step]);
  Collective barrier;
  barrier.comm = original.comm;
  if (!barrier.comm.empty() && offer([&](Draft& d) { d.steps[step] = barrier; })) return true;
  if (offer([&](Draft& d) { d.steps[step] = Complete{.completion = original.completion}; })) return true;
  const auto* access = std::get_if<OneSided>(&c.steps[step]);
  for (int verb = 0; access != nullptr && verb < std::ssize(NamesOf(access->verb)); ++verb) {
    if (verb == static_cast<int>(access->verb)) continue;
    if (offer([&](Draft& d) {
          auto& simpler = std::get<OneSided>(d.steps[step]);
          simpler.verb = static_cast<Access>(verb);
          if (!simpler.Fetches()) simpler.no_op = false;
          if (!simpler.Accumulates()) simpler.op = {}, simpler.replace = false;
        }))
      return true;
  }
  if (collective == nullptr) return false;
  barrier.style = collective->style;
  barrier.rounds = original.rounds;
  barrier.completion = original.completion;
  barrier.test_inactive = original.test_inactive;
  barrier.unstarted = original.unstarted;
  barrier.free_comm = original.free_comm;
  if (offer([&](Draft& d) { d.steps[step] = barrier; })) return true;
  for (int verb = 1; verb < std::ssize(NamesOf(collective->verb)); ++verb) {
    if (verb == static_cast<int>(collective->verb)) continue;
    if (offer([&](Draft& d) { std::get<Collective>(d.steps[step]).verb = static_cast<Gathering>(verb); }))
      return true;
  }
  return false;
}

// A pending step that takes over the completion that follows it.
bool CompleteAtOnce(const Case& c, size_t step, const Offer& offer) {
  const auto next = std::find_if(c.steps.begin() + step, c.steps.end(),
                                 [](const Step& s) { return std::holds_alternative<Complete>(s); });
  return OperationOf(c.steps[step])->pending && offer([&](Draft& d) {
           OperationOf(d.steps[step])->pending = false;
           OperationOf(d.steps[step])->completion = std::get<Complete>(*next).completion;
           d.steps.erase(d.steps.begin() + (next - c.steps.begin()));
         });
}

}  // namespace

// A run that passes is cheap, and one that fails may cost a launch. So this builds a lone step up from
// nothing, and the first that fails is nearly minimal.
bool RebuildStep(const Case& c, const Offer& offer) {
  const size_t step = HasMark(c, Mark::kInit) ? 1 : 0,
               others =
                   std::ranges::count_if(c.steps, [](const Step& s) { return OperationOf(s) == nullptr; });
  const bool wrapped =
      others > 0 && others == step + (HasMark(c, Mark::kFinalize) || HasMark(c, Mark::kSoak) ? 1 : 0);
  if (c.steps.size() != others + 1 || (others > 0 && !wrapped)) return false;
  Step scratch = c.steps[step];
  // Between such marks no run is cheap.
  const int options = KeepOptions(scratch, 0), most_kept = wrapped ? 1 : kMostOptionsKept;
  std::vector<uint64_t> subsets = {0};
  for (size_t i = 0; i < subsets.size() && std::popcount(subsets[i]) < most_kept; ++i) {
    for (int option = std::bit_width(subsets[i]); option < options; ++option)
      subsets.push_back(subsets[i] | uint64_t{1} << option);
  }
  for (const int ranks : {1, 2, 3, c.ranks}) {
    for (const std::optional<Piece>& plain : PlainLayouts(c.types, c.steps[step])) {
      for (size_t i = 0; ranks <= c.ranks && i < subsets.size(); ++i) {
        if (offer([&](Draft& d) {
              KeepOptions(d.steps[step], subsets[i]);
              if (plain) OperationOf(d.steps[step])->from = OperationOf(d.steps[step])->into = {*plain};
              d.SetRanks(ranks);
            })) {
          return true;
        }
      }
    }
  }
  return false;
}

bool EditOperations(const Case& c, const Offer& offer) {
  for (size_t step = 0; step < c.steps.size(); ++step) {
    const Operation* const operation = OperationOf(c.steps[step]);
    if (operation == nullptr) continue;
    const auto* access = std::get_if<FileAccess>(&c.steps[step]);
    if (access != nullptr && EditViews(*access, step, offer)) return true;
    if (CompleteAtOnce(c, step, offer) || EditLayouts(c, step, offer) || ReplaceByTransfer(c, step, offer) ||
        EditComm(operation->comm, offer) || ChangeVerb(c, step, offer)) {
      return true;
    }
    Step scratch = c.steps[step];
    const int options = KeepOptions(scratch, 0);
    // Some options need another, so they also go in pairs.
    for (int first = 0; first < options; ++first) {
      for (int second = first; second < options; ++second) {
        if (offer([&](Draft& d) {
              KeepOptions(d.steps[step], ~(uint64_t{1} << first | uint64_t{1} << second));
            }))
          return true;
      }
    }
  }
  return false;
}

}  // namespace mpifuzz
