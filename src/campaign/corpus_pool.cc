#include "src/campaign/corpus_pool.h"

#include <fmt/format.h>

#include <utility>

#include "src/case/errors.h"
#include "src/case/parse.h"
#include "src/wire/case_codec.h"

namespace mpifuzz {

bool& CorpusPool::Add(const Case& c, const void* finder) {
  std::string encoded;
  Encode(c, encoded);
  const auto [place, is_new] = in_folder_.try_emplace(std::hash<std::string>()(encoded));
  if (is_new && entries_.size() < kMostCases) entries_.push_back({std::move(encoded), finder});
  return place->second;
}

void CorpusPool::AddSeed(const Case& c) {
  const std::scoped_lock lock(mutex_);
  Add(c, nullptr);
}

void CorpusPool::Keep(const Case& c, std::string_view text, std::span<const uint32_t> features,
                      const void* finder) {
  const std::scoped_lock lock(mutex_);
  if (!std::exchange(Add(c, finder), true))
    unsaved_.push_back({std::string(text), {features.begin(), features.end()}});
}

bool CorpusPool::Next(size_t& place, const void* finder, Case& c) const {
  const std::scoped_lock lock(mutex_);
  while (place < entries_.size() && entries_[place].finder == finder) ++place;
  if (place == entries_.size()) return false;
  Decode(entries_[place++].encoded, c);
  return true;
}

void CorpusPool::Exchange(const OutDir& out, uint32_t numbering, size_t most_to_read) {
  std::vector<std::string> listed = NamesIn(out.corpus());
  std::unordered_set<std::string> present(listed.begin(), listed.end());
  std::erase_if(listed, [&](const std::string& name) { return files_met_.contains(name); });
  std::ranges::sort(listed);
  listed.resize(std::min(listed.size(), most_to_read));
  for (const std::string& name : listed) {
    files_met_.insert(name);
    try {
      const std::filesystem::path path = out.corpus() / name;
      for (const std::filesystem::path& file :
           name.ends_with(".case") ? std::vector{path} : CaseFilesAt(path)) {
        const Case c = ReadCase(file);
        const std::scoped_lock lock(mutex_);
        Add(c, nullptr) = true;
      }
    } catch (const InputError& error) {
      // A machine that crashes can leave an empty file, which must not stop the campaign.
      std::fprintf(stderr, "mpifuzz: left out %s\n", error.what());
    }
  }

  std::unique_lock lock(mutex_);
  const std::vector<Unsaved> unsaved = std::exchange(unsaved_, {});
  lock.unlock();
  for (const auto& [text, features] : unsaved) {
    for (const uint32_t feature : features) {
      const std::string name = OutDir::NameInCorpus(fmt::format("{} {}", numbering, feature));
      if (present.size() >= kMostCases || !present.insert(name).second) continue;
      out.Write(out.corpus() / name, text);
      files_met_.insert(name);
      break;
    }
  }
}

}  // namespace mpifuzz
