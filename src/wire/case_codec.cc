#include "src/wire/case_codec.h"

#include <stdexcept>

namespace mpifuzz {
namespace {

// Goes through the parts of a case in one order, whichever way `Stream` moves numbers.
template <class Stream>
struct Walker {
  Stream stream;

  template <class Value>
  void operator()(Value& value) {
    using Plain = std::remove_const_t<Value>;
    Walker& walk = *this;
    if constexpr (std::is_scalar_v<Plain>) {
      stream.Number(value);
    } else if constexpr (std::is_same_v<Plain, Times>) {
      walk(value.value);
    } else if constexpr (std::is_same_v<Plain, Piece>) {
      walk(value.count), walk(value.type), walk(value.storage), walk(value.shift_bytes);
    } else if constexpr (std::is_same_v<Plain, Node>) {
      walk(value.constructor), walk(value.large), walk(value.children);
      for (const Parameter& parameter : InfoOf(value.constructor).parameters) {
        if (parameter.scalar != nullptr) walk(value.*parameter.scalar);
        if (parameter.IsList()) walk(value.*parameter.list);
      }
    } else if constexpr (std::is_same_v<Plain, Step>) {
      stream.Alternative(value);
      std::visit(walk, value);
    } else if constexpr (std::ranges::range<Plain>) {
      stream.Length(value);
      for (auto& item : value) walk(item);
    } else {
      walk(value.verb);
      Plain::Fields(value, [&](std::string_view /*name*/, auto& field) { walk(field); });
    }
  }
};

// Seven bits to a byte, with the sign in the lowest bit.
struct Writer {
  std::string& bytes;

  void Number(auto value) {
    const auto number = static_cast<int64_t>(value);
    uint64_t bits = (static_cast<uint64_t>(number) << 1) ^ static_cast<uint64_t>(number >> 63);
    for (; bits >= 0x80; bits >>= 7) bytes += static_cast<char>(bits | 0x80);
    bytes += static_cast<char>(bits);
  }
  void Length(const auto& items) { Number(items.size()); }
  void Alternative(const Step& step) { Number(step.index()); }
};

struct Reader {
  std::span<const char> bytes;

  int64_t Next() {
    uint64_t bits = 0;
    for (int shift = 0; !bytes.empty() && shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(bytes.front());
      bytes = bytes.subspan(1);
      bits |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return static_cast<int64_t>((bits >> 1) ^ -(bits & 1));
    }
    throw std::runtime_error("an encoded case is cut off");
  }
  template <class Value>
  void Number(Value& value) {
    value = static_cast<Value>(Next());
  }
  void Length(auto& items) { items.resize(Next()); }
  void Alternative(Step& step) {
    [&]<size_t... kIndex>(size_t index, std::index_sequence<kIndex...> /*all*/) {
      ((index == kIndex ? void(step.emplace<kIndex>()) : void()), ...);
    }(Next(), std::make_index_sequence<std::variant_size_v<Step>>());
  }
};

}  // namespace

void Encode(const Case& c, std::string& bytes) {
  bytes.clear();
  Walker<Writer> walk{{bytes}};
  const Reading reading = c.types.reading();
  const std::span<const Node> nodes = c.types.nodes();
  walk(c.ranks), walk(c.runs), walk(reading), walk(nodes), walk(c.steps);
}

void Decode(std::span<const char> bytes, Case& c) {
  Walker<Reader> walk{{bytes}};
  Reading reading{};
  std::vector<Node> nodes;
  walk(c.ranks), walk(c.runs), walk(reading), walk(nodes), walk(c.steps);
  c.types.Reset(reading);
  for (Node& node : nodes) c.types.Add(std::move(node));
}

}  // namespace mpifuzz
