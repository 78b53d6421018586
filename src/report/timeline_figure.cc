#include <fmt/format.h>

#include <utility>

#include "src/case/collectives.h"
#include "src/case/traffic.h"
#include "src/report/figures.h"

namespace mpifuzz {
namespace {

constexpr int kLabelWidth = 190, kLineHeight = 16;
constexpr size_t kMostArrows = 24, kMostSteps = 20;

class Timeline {
 public:
  explicit Timeline(int ranks) : ranks_(ranks), spacing_(std::clamp(700 / ranks, 6, 120)) {}

  void Add(size_t number, const Step& step, bool failed, int failed_rank) {
    const int top = y_;
    std::string earlier = std::exchange(svg_, "");
    y_ += kLineHeight;
    std::visit([&](const auto& kind) { Draw(kind); }, step);
    y_ = std::max(y_, top + 2 * kLineHeight);
    if (failed)
      earlier +=
          fmt::format(R"(<rect class="failed" y="{}" width="{}" height="{}"/>)", top, Width(), y_ - top);
    if (failed && failed_rank >= 0 && failed_rank < ranks_) {
      svg_ +=
          fmt::format(R"(<circle class="wrong" cx="{}" cy="{}" r="5"><title>Rank {} fails</title></circle>)",
                      X(failed_rank), y_ - 6, failed_rank);
    }
    svg_ = earlier + svg_ +
           fmt::format(R"(<text x="6" y="{}">{}. {}</text>)", top + kLineHeight + 4, number + 1,
                       std::visit([](const auto& kind) { return NameOf(kind.verb); }, step));
  }

  std::string Svg() const {
    std::string lines;
    for (int rank = 0; rank < ranks_; ++rank) {
      lines += fmt::format(R"(<line class="rule" x1="{0}" x2="{0}" y1="18" y2="{1}"/>)", X(rank), y_ + 4);
      if (spacing_ >= 20 || rank % 8 == 0)
        lines += fmt::format(R"(<text class="byte" x="{}" y="12">{}{}</text>)", X(rank),
                             spacing_ >= 60 ? "rank " : "", rank);
    }
    return fmt::format(
        R"(<svg role="img" aria-label="Ranks and messages" viewBox="0 0 {0} {1}" width="{0}">{2}{3}</svg>)",
        Width(), y_ + 6, lines, svg_);
  }

 private:
  int X(int rank) const { return kLabelWidth + rank * spacing_; }
  int Width() const { return X(ranks_ - 1) + 60; }

  void Arrow(int64_t sender, int64_t receiver) {
    const int from = sender == kNoRank ? X(static_cast<int>(receiver)) - 30 : X(static_cast<int>(sender));
    const int to = receiver == kNoRank ? from + 30 : X(static_cast<int>(receiver));
    const std::string way =
        from == to ? fmt::format("M{} {}h16v7h-16", from, y_ - 7) : fmt::format("M{} {}H{}", from, y_, to);
    const auto name = [](int64_t rank) { return rank == kNoRank ? "MPI_PROC_NULL" : std::to_string(rank); };
    svg_ += fmt::format(R"(<path class="arrow" d="{0}m{1} -4l{2} 4l{1} 4"><title>{3} to {4}</title></path>)",
                        way, to > from ? -7 : 7, to > from ? 7 : -7, name(sender), name(receiver));
    y_ += kLineHeight;
  }

  void Dot(int rank, bool is_root = false) {
    svg_ += fmt::format(R"(<circle class="dot" cx="{}" cy="{}" r="{}"/>)", X(rank), y_, is_root ? 7 : 3);
  }

  void Draw(const Query& /*step*/) { Dot(0); }
  void Draw(const Lifetime& step) { Dot(static_cast<int>(step.rank)); }
  void Draw(const Marker& /*step*/) {}
  void Draw(const Complete& /*step*/) {
    for (int rank = 0; rank < ranks_; ++rank) Dot(rank);
  }

  void Draw(const Transfer& step) {
    if (step.verb != Carrier::kSend) return Dot(static_cast<int>(step.sender));
    Arrow(step.sender, step.receiver);
    if (step.mode == Mode::kExchange && step.sender != step.receiver) Arrow(step.receiver, step.sender);
  }

  void Draw(const Messages& step) {
    const std::vector<Message> messages = MessagesOf(step, GroupsOf(step.comm, ranks_));
    for (const Message& message : std::span(messages).first(std::min(messages.size(), kMostArrows)))
      Arrow(message.sender, message.receiver);
    if (messages.size() <= kMostArrows) return;
    svg_ += fmt::format(R"(<text x="6" y="{}">and {} more</text>)", y_ - 12, messages.size() - kMostArrows);
  }

  void Draw(const OneSided& step) {
    for (const Group& group : GroupsOf(step.comm, ranks_).groups) {
      for (int member = 0; member < std::min<int>(step.lone ? 1 : group.size(), kMostArrows); ++member) {
        const int origin = group.ranks[member], target = group.ranks[(member + step.distance) % group.size()];
        step.verb == Access::kGet ? Arrow(target, origin) : Arrow(origin, target);
      }
    }
  }

  void Draw(const FileAccess& step) {
    for (const Group& group : GroupsOf(step.comm, ranks_).groups) {
      for (const int rank : group.ranks) Dot(rank);
    }
  }

  void Draw(const Collective& step) {
    const Groups groups = GroupsOf(step.comm, ranks_);
    for (const Group& group : groups.groups) {
      const auto [first, last] = std::ranges::minmax(group.ranks);
      svg_ += fmt::format(R"(<path class="arrow" d="M{} {}H{}"/>)", X(first), y_, X(last));
      for (int member = 0; member < group.size(); ++member)
        Dot(group.ranks[member],
            InfoOf(step.verb).Rooted() && !groups.inter && member == step.root % group.size());
      y_ += kLineHeight;
    }
  }

  const int ranks_, spacing_;
  int y_ = 20;
  std::string svg_;
};

}  // namespace

std::string TimelineFigure(const Case& c, int failed_step, int failed_rank) {
  Timeline timeline(c.ranks);
  const size_t end =
      std::min(c.steps.size(), std::max<size_t>(kMostSteps, std::max(failed_step, 0) + size_t{1}));
  for (size_t i = end - std::min(end, kMostSteps); i < end; ++i)
    timeline.Add(i, c.steps[i], static_cast<int>(i) == failed_step, failed_rank);
  return fmt::format(
      R"(<figure class="timeline"><figcaption>Time runs down. An arrow is a message, a row of dots a collective or a file, )"
      "and a large dot its root. The step and the rank that fail are red.</figcaption>{}</figure>",
      timeline.Svg());
}

}  // namespace mpifuzz
