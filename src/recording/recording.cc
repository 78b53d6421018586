#include "src/recording/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>

#include "src/case/line.h"
#include "src/model/reduction.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

std::string TextIn(const auto& room) { return {room.data(), strnlen(room.data(), room.size())}; }

std::optional<Node> NodeIn(std::span<const int64_t> words) {
  if (words.size() < 2 || words[0] < 0 || words[0] >= static_cast<int>(Constructor::kPart))
    return std::nullopt;
  Node node{.constructor = static_cast<Constructor>(words[0]), .large = words[1] != 0};
  words = words.subspan(2);
  for (const Parameter& parameter : InfoOf(node.constructor).parameters) {
    if (parameter.meaning == Meaning::kLength) continue;
    if (words.empty() || words[0] < 0 || words[0] >= std::ssize(words) ||
        (!parameter.IsList() && words[0] != 1))
      return std::nullopt;
    if (parameter.IsList()) (node.*parameter.list).resize(words[0]);
    std::ranges::copy(words.subspan(1, words[0]), parameter.ValuesIn(node).begin());
    words = words.subspan(1 + words[0]);
  }
  for (const int64_t child : words) node.children.push_back(static_cast<TypeId>(child));
  return node;
}

class Reader {
 public:
  void Read(const fs::path& file) {
    std::ifstream in(file, std::ios::binary);
    const auto read = [&](void* to, int64_t bytes) { return in.read(static_cast<char*>(to), bytes).good(); };
    if (!read(tape_.get(), sizeof(Tape)) || tape_->magic != Tape::kMagic || tape_->rank < 0 ||
        tape_->rank >= tape_->ranks)
      return;
    types_.clear();
    uses_.clear();
    std::vector<int64_t> words;
    for (JournalEntry entry{};
         read(&entry, sizeof entry) && entry.bytes > 0 && entry.bytes <= kMostJournalBytes;) {
      words.resize(entry.bytes / 8 + 1);
      if (!read(words.data(), entry.bytes)) break;
      Use use;
      if (!entry.is_type && entry.bytes == sizeof use)
        std::memcpy(static_cast<void*>(&use), words.data(), sizeof use);
      words.pop_back();
      entry.is_type ? AddType(words) : AddUse(use);
    }
    AddRank(*tape_);
  }

  Recording Finish() && {
    for (auto& [rank, recorded] : ranks_) recording_.by_rank.push_back(std::move(recorded));
    return std::move(recording_);
  }

 private:
  int32_t Shared(int64_t type) const {
    if (type < kLeafCount) return static_cast<int32_t>(std::max<int64_t>(type, kUpperMarker));
    return type - kLeafCount < std::ssize(types_) ? types_[type - kLeafCount] : kUnknownType;
  }

  void AddType(std::vector<int64_t>& words) {
    std::optional<Node> node = NodeIn(words);
    if (!node) return types_.push_back(kUnknownType);
    for (size_t i = 0, first = words.size() - node->children.size(); i < node->children.size(); ++i)
      node->children[i] = static_cast<TypeId>(words[first + i] = Shared(words[first + i]));
    const size_t hash =
        std::hash<std::string_view>()({reinterpret_cast<const char*>(words.data()), 8 * words.size()});
    const auto [known, is_new] = type_numbers_.try_emplace(hash, kLeafCount + recording_.types.size());
    if (is_new) recording_.types.push_back({std::move(*node)});
    types_.push_back(known->second);
  }

  void AddUse(Use use) {
    use.call.back() = use.module.back() = '\0';
    if (use.op >= static_cast<int>(Operator::kUser)) use.op = -1;
    std::string key = fmt::format("{} {} {} {} {} {}", NameOf(use), use.module.data(), use.offset,
                                  use.in_place, int{use.op}, use.number);
    for (Use::Data& data : use.data) {
      data.type = Shared(data.type);
      key += fmt::format(" {} {} {} {}", data.type, data.count, data.bottom, data.uncommitted);
    }
    for (int32_t* type : {&use.view.etype, &use.view.filetype}) *type = Shared(*type);
    if (use.kind == CallKind::kFile) recording_.file_uses[tape_->rank].push_back(use);
    const auto [known, is_new] = use_numbers_.try_emplace(key, recording_.uses.size());
    if (is_new) recording_.uses.push_back(use);
    uses_.push_back(known->second);
    if (use.kind == CallKind::kConstruct && use.data[kRead].type >= kLeafCount)
      recording_.types[use.data[kRead].type - kLeafCount].maker = known->second;
  }

  void Keep(Event event, std::vector<Event>& events) const {
    if (event.use < 0 || event.use >= std::ssize(uses_)) return;
    event.use = uses_[event.use];
    events.push_back(event);
  }

  void AddRank(const Tape& tape) {
    if (ranks_.empty() || ranks_.contains(tape.rank) || tape.ranks != recording_.ranks) {
      ranks_.clear();
      ++recording_.launches;
    }
    Recording& all = recording_;
    all.version = TextIn(tape.version);
    all.ranks = tape.ranks;
    all.threads |= tape.threads;
    all.hosts.insert(TextIn(tape.host));
    all.calls += tape.calls, all.lost_types += tape.lost_types, all.lost_uses += tape.lost_uses;
    all.lost_requests += tape.lost_requests;
    for (std::span<const char> rest = tape.settings; !TextIn(rest).empty();) {
      const std::string setting = *all.settings.insert(TextIn(rest)).first;
      rest = rest.subspan(std::min(setting.size() + 1, rest.size()));
    }

    RecordedRank& rank = ranks_[tape.rank] = {.rank = tape.rank,
                                              .other_call = TextIn(tape.other_call),
                                              .finalizing = tape.finalizing,
                                              .finalized = tape.finalized,
                                              .all_events = tape.events};
    const uint64_t first = tape.events - std::min<uint64_t>(tape.events, tape.recent.size());
    std::multimap<uint64_t, Event> active;
    for (const Request& request : tape.requests) {
      if (request.state == Request::kActive) active.emplace(request.number, request.event);
    }
    for (const auto& [number, event] : active) {
      Keep(event, rank.pending);
      if (number < first) Keep(event, rank.events);
    }
    for (uint64_t number = first; number < tape.events; ++number)
      Keep(tape.recent[number % tape.recent.size()], rank.events);
  }

  const std::unique_ptr<Tape> tape_ = std::make_unique<Tape>();
  Recording recording_;
  std::map<int, RecordedRank> ranks_;
  std::map<size_t, int32_t> type_numbers_;
  std::map<std::string, int32_t> use_numbers_;
  std::vector<int32_t> types_, uses_;  // The shared numbers of those of the tape at hand.
};

}  // namespace

Recording ReadRecording(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code none;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, none)) files.insert(entry);
  Reader reader;
  // Their names start with the time.
  for (const fs::path& file : files) reader.Read(file);
  return std::move(reader).Finish();
}

std::string StemOf(const Use& use) {
  std::string_view name = NameOf(use);
  name.remove_prefix(std::min<size_t>(name.size(), std::strlen("MPI_")));
  if (name.ends_with("_c")) name.remove_suffix(2);
  return Lowered(std::string(name));
}

}  // namespace mpifuzz
