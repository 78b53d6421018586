#include "src/campaign/gist.h"

#include <algorithm>

namespace mpifuzz {
namespace {

bool IsAmong(std::string_view name, const auto& names) { return std::ranges::contains(names, name); }

Words NamesIn(const Traits& traits, int first_bit, int end_bit) {
  const std::vector<std::string> names =
      TraitNames(traits >> first_bit << (kTraitCount - end_bit + first_bit) >> (kTraitCount - end_bit));
  return {names.begin(), names.end()};
}

// One name for options that libraries serve with the same code.
std::string Canonical(const std::string& option) {
  if (option.starts_with("op=user")) return "op=user";
  if (IsAmong(option, NameList("op=land", "op=lor", "op=lxor"))) return "op=logical";
  if (IsAmong(option, NameList("op=band", "op=bor", "op=bxor"))) return "op=bitwise";
  if (option.starts_with("op=min")) return "op=max" + option.substr(6);
  if (option == "flush=local_all") return "flush=all";
  if (option == "flush=local") return "flush=target";
  if (IsAmong(option, NameList("sync=exclusive", "sync=lock_all"))) return "sync=lock";
  if (option == "get_accumulate") return "accumulate";
  if (option.starts_with("ignored=")) return "ignored";
  if (option == "send=persistent" || option == "receive=persistent") return "persistent";
  if (option == "graph" || option == "dist_graph_adjacent") return "neighbours";
  if (option == "after:comm_create") return "after:comm_split";
  if (option == "traffic=halo") return "traffic=null";
  if (option == "rounds" || option == "burst") return "again";
  if (option == "receive=improbe") return "receive=mprobe";
  return option == "send=isendrecv_replace" ? "send=isendrecv" : option;
}

bool IsPredefinedOperation(const std::string& option) {
  return option.starts_with("op=") && option != "op=user";
}

bool IsEveryday(const std::string& option) {
  return IsAmong(option, NameList("again", "pending", "persistent", "soak", "replace", "no_op", "keep_window",
                                  "memory=alloc_mem", "all", "pointer=own", "cb_buffer_size", "cb_nodes",
                                  "sieve_size")) ||
         IsPredefinedOperation(option) || option.starts_with("style=") || option.ends_with("=nonblocking") ||
         option.starts_with("post=") || option.starts_with("buffering=") || option.starts_with("sieving=") ||
         (option.starts_with("traffic=") && option != "traffic=null");
}

void AddOptions(const Traits& needed, Gist& gist) {
  Words options;
  for (const std::string& name : TraitNames(needed & TraitsOfSort(Sort::kOption))) {
    // These only say where blocks lie, or who takes part.
    if (IsAmong(name, NameList("gap", "reversed", "uneven", "root", "distance", "displacements", "offsets",
                               "overlay", "tail", "lead")))
      continue;
    const bool is_call = IsAmong(name, NamesOf(Gathering{})) || IsAmong(name, NamesOf(Access{}));
    const std::string option = Canonical(name);
    (is_call ? gist.calls : IsEveryday(option) ? gist.manner : options).insert(option);
  }
  // Beside something else, these are only the way to make it show.
  const auto is_indexing = [](const std::string& name) {
    return name.starts_with("by=") && (name.ends_with("any") || name.ends_with("some"));
  };
  if (std::ranges::any_of(options, is_indexing)) options.erase("nulls");
  if (options.size() > 1 && std::erase_if(options, is_indexing) > 0) options.insert("by");
  const auto is_kind_of_window = [](const std::string& name) {
    return name == "dynamic" || name.starts_with("memory=");
  };
  if (!std::ranges::all_of(options, is_kind_of_window)) std::erase_if(options, is_kind_of_window);
  // A halo on a topology is a way to have several messages, unless nothing else is needed.
  Words besides = options;
  std::erase_if(besides, [](const std::string& name) {
    return IsAmong(name, NameList("cart", "comm.periods", "neighbours", "dist_graph", "traffic=null"));
  });
  const bool on_topology =
      options.contains("comm.periods") || options.contains("neighbours") || options.contains("dist_graph");
  gist.subjects.merge(on_topology && options.contains("traffic=null") && !besides.empty() ? besides
                                                                                          : options);
}

void AddData(const Traits& needed, Gist& gist) {
  using enum Trait;
  const Traits common =
      Traits().set(Bit(kSeveralLayouts)).set(Bit(kUnlikeEnds)).set(Bit(kUnevenStride), !needed[Bit(kMoves)]);
  // How a block is placed is everyday in a program, whose layouts could not be made plain.
  const Traits placing =
      needed[Bit(kCollective)]
          ? Traits().set(Bit(kOffset)).set(Bit(kNegativeDisplacement)).set(Bit(kMisaligned))
          : Traits();
  gist.subjects = NamesIn(needed & TraitsOfSort(Sort::kCondition) & ~common, 0, kFirstConstructorBit);
  if (needed[Bit(kMixed)] && needed[Bit(kOver256)]) gist.subjects.insert("Mixed");
  // Beside an awkward value, a special leaf is mostly needed for its size.
  gist.families = NamesIn(needed, kFirstFamilyBit, kFirstLeafBit);
  if (gist.subjects.size() == gist.subjects.count("Bottom") || needed[Bit(kExternal32)])
    gist.subjects.merge(Words(gist.families));
  gist.manner =
      NamesIn(needed & (TraitsOfSort(Sort::kCircumstance) | common) & ~placing, 0, kFirstConstructorBit);
  gist.constructors = NamesIn(needed, kFirstConstructorBit, kFirstFamilyBit);
  gist.leaves = NamesIn(needed, kFirstLeafBit, kFirstOptionBit);
}

}  // namespace

Gist GistOf(const Traits& needed) {
  using enum Trait;
  Gist gist;
  AddData(needed, gist);
  Words of_data = gist.subjects;
  AddOptions(needed, gist);
  // It is also a way to have a derived type, or one without data.
  if (gist.subjects.size() > 1) gist.subjects.erase("Bottom");
  // Libraries have separate code for the last constructors. Beside something else, they only give it gaps.
  const Words special =
      NamesIn(needed, kFirstConstructorBit + static_cast<int>(Constructor::kDup), kFirstFamilyBit);
  if (gist.subjects.empty()) of_data = gist.subjects = special;
  gist.has_awkward_data = std::ranges::find_first_of(of_data, gist.subjects) != of_data.end();
  if (!IsOfOperation(needed)) {
    if (!needed[Bit(kGetCount)] && !needed[Bit(kGetElements)])
      gist.calls = NamesIn(needed, Bit(kPack), Bit(kExternal32));
    if (!needed[Bit(kNested)] && !needed[Bit(kEmptyType)]) {
      gist.lone_constructor = gist.constructors;
      if (gist.constructors.empty()) gist.lone_constructor = NamesIn(needed, Bit(kStrided), Bit(kListed) + 1);
    }
  }
  gist.calls.merge(NamesIn(needed, Bit(kFileWrite), Bit(kFileRead) + 1));
  gist.is_of_operation = std::ranges::any_of(gist.manner, IsPredefinedOperation) && !gist.leaves.empty();
  const auto is_lasting = [](const std::string& name) { return !name.starts_with("free_"); };
  gist.is_of_lifetime = !std::ranges::all_of(gist.subjects, is_lasting);
  if (gist.is_of_lifetime)
    std::erase_if(gist.subjects,
                  [&](const std::string& name) { return is_lasting(name) && !name.starts_with("send="); });
  return gist;
}

}  // namespace mpifuzz
