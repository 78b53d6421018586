#include "src/steer/options.h"

#include <stdexcept>
#include <string>

namespace mpifuzz {
namespace {

constexpr int kNoOption = -1;

// Data is described by other traits, and the rest says nothing about a failure.
bool IsTelling(std::string_view key) {
  constexpr auto kUntelling = NameList("from", "into", "comm", "from_bottom", "into_bottom", "large", "salt",
                                       "dims", "keep", "degree", "times", "etype");
  return !std::ranges::contains(kUntelling, key);
}

class Options {
 public:
  Options() {
    AddKind<Messages>();
    AddKind<Collective>();
    AddKind<Complete>();
    AddKind<Marker>();
    AddKind<CommLevel>();
    AddKind<OneSided>();
    AddKind<FileAccess>();
    if (std::ssize(names) > kMaxOptions) throw std::logic_error("kMaxOptions is too small");
  }

  // For the verb and then for each field, the number of its first option.
  template <class Kind>
  static inline std::vector<int> firsts;
  std::vector<std::string> names;

 private:
  // Kinds that share a field share its options.
  int Add(const std::vector<std::string>& more) {
    const auto first = static_cast<int>(std::ranges::find(names, more[0]) - names.begin());
    if (first == std::ssize(names)) names.insert(names.end(), more.begin(), more.end());
    return first;
  }

  template <class Kind>
  void AddKind() {
    const Kind kind{};
    const auto verbs = NamesOf(kind.verb);
    firsts<Kind> = {verbs.size() == 1 ? kNoOption : Add({verbs.begin(), verbs.end()})};
    Kind::Fields(kind, [&]<class Field>(std::string_view key, const Field& field) {
      const std::string name = (std::is_same_v<Kind, CommLevel> ? "comm." : "") + std::string(key);
      std::vector<std::string> own = {name};
      if constexpr (std::is_enum_v<Field> && Option<Field>) {
        own.clear();
        for (size_t i = 1; i < NamesOf(field).size(); ++i)
          own.push_back(name + "=" + std::string(NamesOf(field)[i]));
      }
      firsts<Kind>.push_back(IsTelling(key) ? Add(own) : kNoOption);
    });
  }
};

const Options& AllOptions() {
  static const Options kOptions;
  return kOptions;
}

template <class Kind>
void VisitKind(const Kind& kind, const std::function<void(int)>& visit) {
  auto first = Options::firsts<Kind>.begin();
  bool names_verb = *first != kNoOption;
  // The simplest collective stands for any, and likewise the simplest one-sided call.
  if constexpr (std::is_same_v<Kind, Collective>) names_verb = kind.verb != Gathering::kBarrier;
  if constexpr (std::is_same_v<Kind, OneSided>) names_verb = kind.verb != Access::kPut;
  // These are plain traits, which a pattern loses if either will do.
  if constexpr (std::is_same_v<Kind, FileAccess>) names_verb = false;
  if (names_verb) visit(*first + static_cast<int>(kind.verb));
  Kind::Fields(kind, [&]<class Field>(std::string_view /*key*/, const Field& field) {
    const int option = *++first;
    if constexpr (std::is_same_v<Field, Comm>) {
      for (const CommLevel& level : field) VisitKind(level, visit);
    } else if constexpr (std::is_same_v<Field, Numbers>) {
      if (option != kNoOption && std::ranges::count(field, 0) < std::ssize(field)) visit(option);
    } else if (option != kNoOption && field != Field{}) {
      if constexpr (std::is_enum_v<Field>) return visit(option + static_cast<int>(field) - 1);
      visit(option);
    }
  });
}

}  // namespace

std::string_view NameOfOption(int option) {
  return option < std::ssize(AllOptions().names) ? std::string_view(AllOptions().names[option]) : "";
}

void ForEachOption(const Step& step, const std::function<void(int)>& visit) {
  AllOptions();
  std::visit(Overloaded{[](const Query&) {}, [](const Lifetime&) {}, [](const Transfer&) {},
                        [&](const auto& kind) { VisitKind(kind, visit); }},
             step);
}

}  // namespace mpifuzz
