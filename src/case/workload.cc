#include "src/case/workload.h"

#include <cmath>

#include "src/case/collectives.h"
#include "src/case/traffic.h"

namespace mpifuzz {
namespace {

// Of the roomiest layout.
double SpanOf(const TypeTable& types, const std::vector<Piece>& layouts, int64_t units) {
  double most = 0;
  for (const Piece& piece : layouts) {
    const Shape& shape = types.ShapeOf(piece.type);
    const auto size = [](int64_t value) { return std::abs(static_cast<double>(value)); };
    const double one =
        shape.bytes == 0 ? 0 : size(shape.true_bounds.lower) + size(shape.true_bounds.Extent());
    const double copies = size(piece.count) * size(units);
    most =
        std::max({most, one + std::max(copies - 1, 0.0) * size(shape.Extent()), copies * size(shape.bytes)});
  }
  return most + 32;
}

double PaddingCalls(const Completion& completion, size_t ranks) {
  return static_cast<double>(ranks) * static_cast<double>(1 + completion.nulls + completion.inactive);
}

}  // namespace

Workload WorkloadOf(const TypeTable& types, const Messages& step, const Groups& groups) {
  const size_t ranks = groups.seats.size();
  const std::vector<Message> links = LinksOf(step, groups);
  std::vector<int> sent(ranks + 1), received(ranks + 1);
  int busiest = 0;
  for (const Message& link : links)
    busiest = std::max({busiest, ++sent[link.sender + 1], ++received[link.receiver + 1]});
  const auto burst = static_cast<double>(step.burst), rounds = static_cast<double>(step.rounds);
  const auto cancelled = static_cast<double>(step.cancelled), everyone = static_cast<double>(ranks);
  const double messages = static_cast<double>(links.size()) * burst;
  // A call that sends and receives has a slot at both ends, even if one of them is idle.
  const double slots = std::max(step.Combined() ? messages * everyone : messages, 1.0);
  // The layouts are looked at even where nobody sends.
  const double most_slots = std::max(step.Combined() ? messages : busiest * burst, 1.0);
  const double from = SpanOf(types, step.from, 1), into = SpanOf(types, step.into, 1);
  const double attached = step.mode == SendMode::kBuffered ? rounds * (from + 256) : 0;
  const double memory = slots * (from + into + attached) + everyone * cancelled * into;
  const auto partitions = static_cast<double>(step.partitions + step.into_partitions);
  return {memory, std::max(most_slots * std::max(from, attached), (most_slots + cancelled) * into),
          rounds * (memory - slots * attached),
          rounds * (messages * partitions + everyone * cancelled + PaddingCalls(step.completion, ranks))};
}

Workload WorkloadOf(const TypeTable& types, const Collective& step, const Groups& groups) {
  const GatheringInfo info = InfoOf(step.verb);
  const auto ranks = static_cast<double>(groups.seats.size()), rounds = static_cast<double>(step.rounds);
  const int64_t sent = MostUnits(step, groups, info.sent), received = MostUnits(step, groups, info.received);
  const auto side = [&](const std::vector<Piece>& layouts, Blocks blocks, int64_t units) {
    return blocks == Blocks::kTyped ? static_cast<double>(units) * SpanOf(types, layouts, 1 + kMaxAmount)
                                    : SpanOf(types, layouts, units);
  };
  const double from = side(step.from, info.sent, sent), into = side(step.into, info.received, received);
  const double memory = ranks * (from + into);
  // Every rank works out a reduction for itself, and lists its peers' blocks.
  return {memory, std::max(from, into), rounds * memory * (info.reduces ? ranks / 2 : 1),
          rounds * (ranks * (1 + ranks / 8) + PaddingCalls(step.completion, groups.seats.size()))};
}

Workload WorkloadOf(const TypeTable& types, const OneSided& step, const Groups& groups) {
  constexpr double kCallsOfWindow = 5;
  const auto ranks = static_cast<double>(groups.seats.size()), rounds = static_cast<double>(step.rounds),
             burst = static_cast<double>(step.burst);
  // The most that each slot, and the first, is moved by to lie at a multiple of the unit.
  const double grain = 16 * static_cast<double>(step.UnitOf(static_cast<int>(groups.seats.size()))),
               padding = (burst - 1 + static_cast<double>(step.lead) + (step.unit > 1 ? 2 : 0)) * grain;
  const double from = burst * SpanOf(types, step.from, 1) + padding,
               into = burst * SpanOf(types, step.into, 1) + padding, memory = ranks * (2 * from + into);
  return {memory, std::max(from, into), rounds * memory,
          rounds * (ranks * (kCallsOfWindow + burst) + PaddingCalls(step.completion, groups.seats.size()))};
}

Workload WorkloadOf(const TypeTable& types, const FileAccess& step, const Groups& groups) {
  constexpr double kCallsOfFile = 12, kLargestFile = 64 << 20;
  const auto ranks = static_cast<double>(groups.seats.size()), rounds = static_cast<double>(step.rounds);
  const double buffer = SpanOf(types, step.InMemory(), 1);
  double dilution = 1, most_bytes = 0;
  for (const Piece& piece : step.Filetypes()) {
    const Shape& shape = types.ShapeOf(piece.type);
    if (shape.bytes > 0)
      dilution = std::max(dilution, static_cast<double>(shape.Extent()) / static_cast<double>(shape.bytes));
  }
  for (const Piece& piece : step.InMemory()) {
    most_bytes = std::max(
        most_bytes, static_cast<double>(piece.count) * static_cast<double>(types.ShapeOf(piece.type).bytes));
  }
  const double file =
      std::min(ranks * rounds * most_bytes * dilution + static_cast<double>(step.tail), kLargestFile);
  // The library goes through the file in pieces of these sizes.
  double pieces = 0;
  for (const int64_t bytes : {step.cb_buffer_size, step.sieve_size})
    pieces += bytes > 0 ? file / static_cast<double>(bytes) : 0;
  const double turns = step.pointer == FilePointer::kShared ? ranks : 1;
  return {ranks * buffer + 2 * file, buffer, rounds * ranks * buffer + 2 * file,
          ranks * (kCallsOfFile + rounds * turns + pieces) +
              rounds * PaddingCalls(step.completion, groups.seats.size())};
}

Workload WorkloadOf(const Case& c, const Step& step) {
  return std::visit(
      [&]<class Kind>(const Kind& kind) -> Workload {
        if constexpr (OperationKind<Kind>) {
          Workload load = WorkloadOf(c.types, kind, GroupsOf(kind.comm, c.ranks));
          if (kind.unstarted) load.memory_bytes *= 2;
          return load;
        } else if constexpr (std::is_same_v<Kind, Transfer>) {
          const auto bytes =
              static_cast<double>(std::max(BytesOf(c.types, kind.from), BytesOf(c.types, kind.into)));
          return {2 * bytes, bytes, bytes, 2};
        }
        return {};
      },
      step);
}

Workload WorkloadOf(const Case& c) {
  Workload total;
  const std::vector<int64_t> repetitions = RepetitionsOf(c);
  for (size_t i = 0; i < c.steps.size(); ++i) {
    const Workload one = WorkloadOf(c, c.steps[i]);
    const auto times = static_cast<double>(repetitions[i]);
    total = {std::max(total.memory_bytes, one.memory_bytes),
             std::max(total.largest_buffer, one.largest_buffer), total.moved_bytes + times * one.moved_bytes,
             total.calls + times * one.calls};
  }
  return total;
}

Bounds BoundsOfObject(const TypeTable& types, const Piece& piece) {
  const Shape& shape = types.ShapeOf(piece.type);
  const Bounds span = SpanOfCopies(shape, piece.count);
  const int64_t aligned_lower = std::min<int64_t>(span.lower, 0) & -int64_t{shape.alignment};
  return {aligned_lower - piece.shift_bytes, std::max<int64_t>(span.upper, 0)};
}

Slot SlotFor(const TypeTable& types, std::span<const Piece> layouts) {
  int64_t below = 0, above = 0, alignment = 1;
  for (const Piece& layout : layouts) {
    const Bounds object = BoundsOfObject(types, {layout.count, layout.type});
    below = std::max(below, -object.lower);
    above = std::max(above, object.upper);
    alignment = std::max<int64_t>(alignment, types.ShapeOf(layout.type).alignment);
  }
  const auto aligned = [=](int64_t bytes) { return bytes + (-bytes & (alignment - 1)); };
  const int64_t origin = aligned(below) + layouts[0].shift_bytes;
  return {aligned(origin + above), origin};
}

std::vector<int64_t> RepetitionsOf(const Case& c) {
  std::vector<int64_t> repetitions(c.steps.size(), 1);
  int64_t times = 1;
  for (size_t i = c.steps.size(); i-- > 0;) {
    if (const auto* marker = std::get_if<Marker>(&c.steps[i])) {
      times = marker->verb == Mark::kRepeat ? marker->times.value : 1;
    } else {
      repetitions[i] = times;
    }
  }
  return repetitions;
}

std::vector<int> RunningOrder(const Case& c) {
  std::vector<int> order;
  for (int step = 0, first = 0; step < std::ssize(c.steps); ++step) {
    if (const auto* marker = std::get_if<Marker>(&c.steps[step])) {
      for (int64_t again = 1; marker->verb == Mark::kRepeat && again < marker->times; ++again) {
        for (int earlier = first; earlier < step; ++earlier) order.push_back(earlier);
      }
      first = step + 1;
    }
    order.push_back(step);
  }
  return order;
}

void CompletePending(std::vector<Step>& steps) {
  bool pending = false;
  for (size_t i = 0; i <= steps.size(); ++i) {
    if (pending && (i == steps.size() || std::holds_alternative<Marker>(steps[i]))) {
      steps.insert(steps.begin() + i, Complete{});
    }
    if (i == steps.size()) break;
    const Operation* const operation = OperationOf(steps[i]);
    pending = !std::holds_alternative<Complete>(steps[i]) &&
              (pending || (operation != nullptr && operation->pending));
  }
}

}  // namespace mpifuzz
