#include "src/campaign/schedule.h"

#include <algorithm>
#include <cmath>

#include "src/case/errors.h"
#include "src/case/workload.h"

namespace mpifuzz {
namespace {

constexpr int64_t kBytesOfRank = 40 << 20;
constexpr int64_t kBytesOfGiant = (int64_t{4} << 30) + (256 << 20);

std::vector<Lane> DatatypeLanes(const Features& allowed) {
  if (!allowed.AnyIn(0, kFirstVariation)) return {};
  if (!allowed.Has(Feature::kSend)) return {{Theme::kDatatypes, {1}, 35, 256}};
  // Its first second finds more than any other lane's, and must not wait for all their launches.
  constexpr double kHeadStartS = 1;
  return {{Theme::kDatatypes, {1}, 24, 256, -kHeadStartS}, {Theme::kDatatypes, {2}, 7, 32}};
}

std::vector<Lane> ProgramLanes(const GeneratorOptions& options) {
  const FeatureSelection& features = options.features;
  std::vector<Lane> lanes;
  const auto add = [&](Feature feature, Lane lane) {
    if (features.allowed.Has(feature)) lanes.push_back(std::move(lane));
  };
  if (!features.only_themes) {
    lanes = {{Theme::kPrograms, {1}, 7, 128},
             {Theme::kPrograms, {2}, 14, 32},
             {Theme::kPrograms, {3}, 10, 16},
             {Theme::kPrograms, {4}, 11, 16},
             {Theme::kPrograms, {5}, 5, 16}};
    lanes.push_back({Theme::kPrograms, {6, 8, 7}, 3, 128, 0.3, false});
  }
  add(Feature::kRma, {Theme::kOneSided, {1}, 4, 128});
  add(Feature::kRma, {Theme::kOneSided, {2}, 3, 32});
  add(Feature::kRma, {Theme::kOneSided, {3}, 1, 16, 0.1});
  if (options.capabilities.files) {
    add(Feature::kIo, {Theme::kFiles, {1}, 2.5, 32});
    add(Feature::kIo, {Theme::kFiles, {2}, 2, 16});
    add(Feature::kIo, {Theme::kFiles, {3}, 1, 8, 0.1});
    add(Feature::kIo, {Theme::kFiles, {4}, 0.5, 8, 0.1});
  }
  add(Feature::kThreads, {Theme::kThreads, {1, 2}, 4, 16, 0.1});
  add(Feature::kLeaks, {Theme::kLeaks, {1, 1, 2}, 4, 8, 0.1});
  add(Feature::kScale, {Theme::kScale, {2, 2, 1, 3}, 6, 2, 0.1});
  add(Feature::kLifecycle, {Theme::kLifecycle, {2, 3, 1, 6, 4}, 3, 1, 0.3});
  if (features.allowed.Has(Feature::kMessages)) {
    add(Feature::kConnect,
        {Theme::kConnect, {4, 3, 8, 2, 6}, 2, 1, 0.2, true, features.allowed.Has(Feature::kSettings)});
  }
  std::vector<int> many = {16, 9, 33, 13, 64, 24, 128};
  std::erase_if(many, [&](int ranks) { return ranks * kBytesOfRank > options.memory_bytes; });
  if (!many.empty()) add(Feature::kManyRanks, {Theme::kPrograms, many, 2.5, 16, 1, false});
  if (options.memory_bytes >= kBytesOfGiant) add(Feature::kGiant, {Theme::kGiant, {2, 1}, 0.5, 1, 1});
  return lanes;
}

// Beside those of the same themes. A turn takes a launch, so they begin after a few seconds.
void AddTunedLanes(std::vector<Lane>& lanes) {
  const std::vector<Lane> tuned = {{Theme::kDatatypes, {2}, 7, 32, 0.2},
                                   {Theme::kDatatypes, {1}, 1, 128, 0.2},
                                   {Theme::kPrograms, {2}, 4, 32, 0.2},
                                   {Theme::kPrograms, {3, 4, 5, 4, 3, 6, 4, 8, 3, 5, 7}, 22, 16, 0.4},
                                   {Theme::kOneSided, {2, 3, 2, 4}, 1.5, 32, 0.2},
                                   {Theme::kFiles, {2, 3, 1, 4}, 1.5, 16, 0.2},
                                   {Theme::kScale, {2, 3}, 1, 2, 0.3}};
  for (Lane lane : tuned) {
    lane.tuned = true;
    const auto is_like = [&](const Lane& l) { return l.theme == lane.theme && l.ranks[0] >= lane.ranks[0]; };
    if (std::ranges::any_of(lanes, is_like)) lanes.push_back(std::move(lane));
  }
}

void SplitOffGuided(double share, std::vector<Lane>& lanes) {
  for (size_t i = 0, blind = lanes.size(); i < blind; ++i) {
    if (!IsEveryday(lanes[i].theme) || !lanes[i].keeps_ranks || lanes[i].tuned) continue;
    Lane guided = lanes[i];
    guided.guided = true;
    guided.share *= share;
    // Its cases have fewer steps.
    guided.batch_cases *= guided.ranks[0] == 1 ? 2 : 4;
    lanes[i].share -= guided.share;
    lanes.push_back(std::move(guided));
  }
  std::erase_if(lanes, [](const Lane& lane) { return lane.share <= 0; });
}

}  // namespace

int64_t MemoryOf(const Case& c) {
  return c.ranks * kBytesOfRank + static_cast<int64_t>(WorkloadOf(c).memory_bytes);
}

Schedule::Schedule(const GeneratorOptions& options, int ranks, double guided_share, int least_ranks) {
  Features allowed = options.features.allowed;
  if (!options.capabilities.partitioned) allowed.Set(Feature::kPartitioned, false);
  std::vector<Lane> lanes = DatatypeLanes(allowed);
  if (allowed.AnyIn(kFirstProgramOperation, kFirstProgramVariation))
    std::ranges::move(ProgramLanes(options), std::back_inserter(lanes));
  if (allowed.Has(Feature::kSettings)) AddTunedLanes(lanes);
  for (Lane& lane : lanes) {
    lane.tuned |= options.features.forced.Has(Feature::kSettings);
    // A case on more ranks takes longer, and a turn should not.
    const int slower = ranks > 2 ? ranks * ranks / 4 : ranks == 0 && lane.ranks[0] < least_ranks ? 4 : 1;
    lane.batch_cases = std::max(1, lane.batch_cases / slower);
    lane.keeps_ranks |= ranks != 0;
    if (ranks != 0) lane.ranks = {ranks};
    for (int& one : lane.ranks) one = std::max(one, least_ranks);
    const auto same = std::ranges::find_if(lanes_, [&](const Lane& other) {
      return other.theme == lane.theme && other.ranks == lane.ranks && other.tuned == lane.tuned;
    });
    if (same != lanes_.end()) {
      same->share += lane.share;
    } else {
      lanes_.push_back(std::move(lane));
    }
  }
  if (guided_share > 0) SplitOffGuided(guided_share, lanes_);
  if (!lanes_.empty()) return;
  if (allowed.Has(Feature::kIo) && !options.capabilities.files)
    throw SetupError("io needs a library with MPI-IO and, if ranks are on other hosts, --io-dir");
  if (!allowed.AnyIn(kFirstProgramOperation, kFirstProgramVariation))
    throw SetupError("the library has none of the operations asked for");
  throw InputError(
      "--memory is too small for what --only asks: giant needs 4.25G, and many-ranks 40M for each rank");
}

void Schedule::PostponeLaunches(int running, double start_s) {
  // Its calls, the wait that shows a hang, and the next start.
  constexpr double kStartsOfLostTurn = 3;
  constexpr double kShareOfTame = 2;  // Times that of its model.
  std::vector<Lane> tame;
  for (Lane& lane : lanes_) {
    // A turn of programs often ends in a restart, where datatype cases make thousands of transfers.
    if (lane.theme != Theme::kDatatypes || lane.ranks[0] != running || lane.tuned) {
      lane.spent_s += kStartsOfLostTurn * start_s * std::max(lane.ranks[0], running) / running;
    } else if (!lane.guided) {
      tame.push_back(lane);
      tame.back().tame = true;
      tame.back().share *= kShareOfTame;
    }
  }
  lanes_.append_range(tame);
}

Lane& Schedule::Next() {
  return *std::ranges::min_element(lanes_, {}, [](const Lane& l) { return l.spent_s / l.share; });
}

void Schedule::Charge(Lane& lane, double spent_s, int64_t kept) {
  constexpr double kMemoryS = 3, kFixedPart = 0.35, kPriorS = 0.3;
  const double fading = std::exp(-spent_s / kMemoryS);
  lane.recent_kept = lane.recent_kept * fading + static_cast<double>(kept);
  lane.recent_s = lane.recent_s * fading + spent_s;
  const auto yield = [](const Lane& l) { return (l.recent_kept + 1) / (l.recent_s + kPriorS); };
  double shares = 0, yields = 0;
  for (const Lane& other : lanes_) {
    shares += other.guided ? other.share : 0;
    yields += other.guided ? yield(other) : 0;
  }
  const double earned =
      lane.guided ? kFixedPart * lane.share + (1 - kFixedPart) * shares * yield(lane) / yields : lane.share;
  lane.spent_s += spent_s * lane.share / earned;
}

}  // namespace mpifuzz
