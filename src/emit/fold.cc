#include "src/emit/fold.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "src/emit/formula.h"

namespace mpifuzz {
namespace {

using Code = Folder::Code;
using Codes = std::vector<Code>;

constexpr char kMark = '\1';
constexpr std::array kCounters = {"k", "m", "n"};
constexpr size_t kLongestBody = 256, kLargestAlignment = 4'000'000;

bool InWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.'; }

Code Parse(const std::string& text) {
  Code code;
  bool in_string = false;
  for (const char *at = text.data(), *const end = at + text.size(); at < end;) {
    int64_t value = 0;
    const auto [after, error] = std::from_chars(at, end, value);
    if (!in_string && error == std::errc() && (at == text.data() || !InWord(at[-1])) && !InWord(*after)) {
      code.shape += kMark;
      code.numbers.push_back({value});
      at = after;
    } else {
      in_string = in_string != (*at == '"');
      code.shape += *at++;
    }
  }
  code.hash = std::hash<std::string>()(code.shape);
  return code;
}

// Adds the values of a code of the same shape, as a further step along the outermost dimension.
void Absorb(Code& code, const Code& other) {
  for (size_t i = 0; i < code.numbers.size(); ++i) code.numbers[i].append_range(other.numbers[i]);
  for (size_t i = 0; i < code.body.size(); ++i) Absorb(code.body[i], other.body[i]);
}

Code LoopOf(std::span<Code> codes, size_t period) {
  Code loop{.times = static_cast<int64_t>(codes.size() / period), .hash = codes.size()};
  for (size_t i = 0; i < period; ++i) {
    Code& code = loop.body.emplace_back(std::move(codes[i]));
    for (size_t later = i + period; later < codes.size(); later += period) Absorb(code, codes[later]);
    loop.hash = loop.hash * 1000003 + code.hash;
    loop.depth = std::max(loop.depth, code.depth + 1);
  }
  return loop;
}

bool EvenlySpaced(const Code& first, const Code& second, const Code& third) {
  for (size_t i = 0; i < first.numbers.size(); ++i) {
    if (__int128{first.numbers[i][0]} + third.numbers[i][0] != 2 * __int128{second.numbers[i][0]})
      return false;
  }
  return true;
}

// A long stretch with simple formulas is better than a longer one with tables.
size_t RepeatsAt(const Codes& codes, size_t first, size_t period) {
  constexpr size_t kLongStretch = 8;
  size_t even = 0, end = first + period;
  for (; end < codes.size() && codes[end].hash == codes[end - period].hash &&
         codes[end].depth < std::ssize(kCounters);
       ++end) {
    const bool breaks =
        end >= first + 2 * period && !EvenlySpaced(codes[end - 2 * period], codes[end - period], codes[end]);
    if (!breaks || even != 0) continue;
    even = (end - first) / period;
    if (even >= kLongStretch) return even;
  }
  return (end - first) / period;
}

// Turns the repeats of one length into loops, and says whether there were any.
bool RollUp(Codes& codes, size_t period) {
  const size_t least_repeats = period >= 4 ? 2 : period == 1 ? 4 : 3;
  size_t kept = 0;
  for (size_t first = 0; first < codes.size();) {
    const size_t repeats = RepeatsAt(codes, first, period),
                 taken = repeats >= least_repeats ? repeats * period : 1;
    if (taken > 1) {
      codes[kept] = LoopOf(std::span(codes).subspan(first, taken), period);
    } else if (kept != first) {
      codes[kept] = std::move(codes[first]);
    }
    ++kept;
    first += taken;
  }
  const bool shorter = kept < codes.size();
  codes.resize(kept);
  return shorter;
}

std::string Fill(const Code& code, std::span<const Dimension> dimensions, Declarations& declarations) {
  std::string text;
  auto values = code.numbers.begin();
  for (size_t at = 0; at < code.shape.size(); ++at) {
    if (code.shape[at] != kMark) {
      text += code.shape[at];
      continue;
    }
    const Formula formula = FormulaFor(*values++, dimensions, declarations);
    const std::string_view rest = std::string_view(code.shape).substr(at + 1);
    const bool ends = rest.find_first_of(",;)]}") == 0 || rest.starts_with(" + ");
    const bool added = text.ends_with("+ "), alone = text.ends_with(", ") || text.ends_with("= ") ||
                                                     text.find_last_of("([{") == text.size() - 1;
    if (added && ends && formula.text == "0") {
      text.resize(text.size() - 3);
    } else {
      const bool splits_macro = code.shape.contains("EXPECT(") && formula.text.contains(',');
      text += !splits_macro && (formula.form == Formula::kAtom || (ends && (added || alone)))
                  ? formula.text
                  : "(" + formula.text + ")";
    }
  }
  for (size_t at = 0; (at = text.find("(i) %")) != std::string::npos;) text.replace(at, 3, "i");
  return text;
}

void Print(const Code& code, std::vector<Dimension>& dimensions, Declarations& declarations, Lines& lines) {
  if (code.times == 0) return lines.append_range(LinesOf(Fill(code, dimensions, declarations)));
  Dimension& counter = dimensions.emplace_back(Dimension{kCounters[dimensions.size() - 1], {}});
  for (int64_t i = 0; i < code.times; ++i) counter.coordinates.push_back(i);
  const std::string head = fmt::format("for (int {0} = 0; {0} < {1}; {0}++)", counter.name, code.times);
  Lines body;
  for (const Code& inner : code.body) Print(inner, dimensions, declarations, body);
  dimensions.pop_back();
  lines.append_range(Block(head, body));
}

// A place in the program, and the ranks that have a statement there.
struct Shared {
  std::vector<const Code*> codes;
  Numbers ranks;

  size_t hash() const { return codes[0]->hash; }
};
using Program = std::vector<Shared>;

// Merges along a longest common subsequence, or not at all if that would take too long.
Program Align(Program program, const Codes& codes, int rank) {
  const size_t rows = program.size(), columns = codes.size();
  const bool alike = std::ranges::equal(program, codes, {}, &Shared::hash, &Code::hash);
  const bool searches = !alike && rows * columns <= kLargestAlignment;
  std::vector<int> common(searches ? (rows + 1) * (columns + 1) : 0);
  const auto at = [&](size_t i, size_t j) -> int& { return common[i * (columns + 1) + j]; };
  for (size_t i = rows; searches && i-- > 0;) {
    for (size_t j = columns; j-- > 0;)
      at(i, j) =
          program[i].hash() == codes[j].hash ? at(i + 1, j + 1) + 1 : std::max(at(i + 1, j), at(i, j + 1));
  }
  Program merged;
  for (size_t i = 0, j = 0; i < rows || j < columns;) {
    const bool both = i < rows && j < columns && program[i].hash() == codes[j].hash;
    const bool earlier = both || j == columns || (i < rows && (!searches || at(i + 1, j) >= at(i, j + 1)));
    Shared& shared = merged.emplace_back(earlier ? std::move(program[i++]) : Shared{});
    if (earlier && !both) continue;
    shared.codes.push_back(&codes[j++]);
    shared.ranks.push_back(rank);
  }
  return merged;
}

Lines Print(const Program& program, int ranks, Declarations& declarations) {
  Lines lines;
  Numbers covered;  // By the chain of conditions that ends the lines so far.
  for (auto next = program.begin(); next != program.end();) {
    const Numbers& chosen = next->ranks;
    Lines part;
    for (; next != program.end() && next->ranks == chosen; ++next) {
      Code code = *next->codes[0];
      for (size_t i = 1; i < next->codes.size(); ++i) Absorb(code, *next->codes[i]);
      std::vector<Dimension> dimensions = {{"rank", chosen}};
      Print(code, dimensions, declarations, part);
    }
    const bool chains = !covered.empty() && std::ranges::find_first_of(chosen, covered) == chosen.end();
    if (!chains) covered.clear();
    covered.append_range(chosen);
    const std::string test = fmt::format("if ({})", ConditionFor(chosen, ranks));
    if (std::ssize(chosen) == ranks) {
      lines.append_range(part);
    } else if (!chains) {
      lines.append_range(Block(test, part));
    } else {
      const Lines branch = Block(std::ssize(covered) == ranks ? "else" : "else " + test, part);
      const bool after_brace = lines.back() == "}";
      if (after_brace) lines.back() += " " + branch[0];
      lines.insert(lines.end(), branch.begin() + (after_brace ? 1 : 0), branch.end());
    }
  }
  return lines;
}

}  // namespace

void Folder::AddRank(const Lines& statements) {
  Codes& codes = by_rank_.emplace_back();
  std::ranges::transform(statements, std::back_inserter(codes), Parse);
  // A loop makes what surrounds it shorter, so the search starts again.
  for (size_t period = 1; period <= std::min(kLongestBody, codes.size() / 2);)
    period = RollUp(codes, period) ? 1 : period + 1;
}

Lines Folder::Finish(Declarations& declarations) const {
  const int ranks = static_cast<int>(by_rank_.size());
  Program woven;
  std::vector<Program> alike;
  for (int rank = 0; rank < ranks; ++rank) {
    const Codes& codes = by_rank_[rank];
    woven = Align(std::move(woven), codes, rank);
    auto same = std::ranges::find_if(alike, [&](const Program& p) {
      return std::ranges::equal(p, codes, {}, &Shared::hash, &Code::hash);
    });
    if (same == alike.end()) same = alike.emplace(same);
    *same = Align(std::move(*same), codes, rank);
  }
  Program apart;
  for (const Program& program : alike) apart.append_range(program);
  // One branch for each kind of rank is easier to follow, so weaving them must save a good part.
  const auto length = [&](const Program& program) {
    Declarations scratch = declarations;
    return Print(program, ranks, scratch).size();
  };
  return Print(alike.size() == 1 || 4 * length(woven) > 3 * length(apart) ? apart : woven, ranks,
               declarations);
}

}  // namespace mpifuzz
