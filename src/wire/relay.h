// How the shared memory of a rank on another host is kept in step with the driver's. Each Carry function
// lists the fields of one letter, and serves both to pack and to unpack it. Both ends are of one build.
#pragma once

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <string>
#include <vector>

#include "src/wire/control.h"

namespace mpifuzz {

class Packer {
 public:
  template <class Value>
  void operator()(const Value& value) {
    Bytes(&value, sizeof value);
  }
  template <class Value>
  void operator()(const std::atomic<Value>& value) {
    (*this)(value.load());
  }

  // The first `count` of an array. A library may have overwritten the count.
  void Items(const auto& items, const auto& count) {
    const size_t kept = std::min(static_cast<size_t>(count), items.size());
    (*this)(kept);
    Bytes(items.data(), kept * sizeof items[0]);
  }
  void All(const auto& items) { Items(items, items.size()); }

  std::string bytes;

 private:
  void Bytes(const void* from, size_t count) { bytes.append(static_cast<const char*>(from), count); }
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}

  template <class Value>
  void operator()(Value& value) {
    Bytes(&value, sizeof value);
  }
  template <class Value>
  void operator()(std::atomic<Value>& value) {
    value = Next<Value>();
  }

  void Items(auto& items, auto& count) {
    const size_t kept = Length(items.size());
    Bytes(items.data(), kept * sizeof items[0]);
    count = static_cast<decltype(+count)>(kept);
  }
  void All(auto& items) {
    items.resize(Length(rest_.size()));
    Bytes(items.data(), items.size() * sizeof items[0]);
  }

  template <class Value>
  Value Next() {
    Value value{};
    (*this)(value);
    return value;
  }

 private:
  size_t Length(size_t most) {
    const auto length = Next<size_t>();
    if (length > most) throw std::runtime_error("a letter between mpifuzz and a host holds too much");
    return length;
  }
  void Bytes(void* to, size_t count) {
    if (count > rest_.size()) throw std::runtime_error("a letter between mpifuzz and a host is cut off");
    rest_.remove_prefix(rest_.copy(static_cast<char*>(to), count));
  }

  std::string_view rest_;
};

// What only the agent can see of its rank.
struct Vitals {
  double chance_s = 0;  // See StallMeter.
  long resident_bytes = 0;
  bool dead = false;
};

// What a rank has added since its last report.
struct News {
  std::string output;
  std::vector<uint32_t> reached_edges;
};

void CarryModules(auto& carry, EdgeTable& table) { carry.Items(table.modules, table.module_count); }

void CarryLibrary(auto& carry, Control& control) {
  carry(control.capabilities);
  carry(control.version);
}

void CarryCommand(auto& carry, Control& control) {
  Command& command = control.command;
  carry(command.kind);
  carry(command.feedback);
  if (command.kind == Command::kSingle) return carry.Items(control.encoded_case, command.case_bytes);
  carry(command.batch.options);
  carry(command.batch.first_case);
  carry(command.batch.end_case);
  carry.Items(command.batch.avoided, command.batch.avoided_count);
}

void CarryPulse(auto& carry, RankState& state, Vitals& vitals) {
  carry(vitals);
  carry(state.progress);
  carry(state.patience);
}

void CarryReport(auto& carry, RankState& state, Vitals& vitals, News& news) {
  CarryPulse(carry, state, vitals);
  [&](auto&... fields) { (carry(fields), ...); }(state.busy, state.arrived, state.in_call, state.place,
                                                 state.fault_place, state.signal, state.fault_site,
                                                 state.case_index, state.counters, state.waited_steps);
  carry.Items(state.stacks, state.stacks_bytes);
  carry.Items(state.failures, state.failure_count);
  carry.Items(state.warnings, state.warning_count);
  carry.Items(state.edges, state.edge_count);
  carry.All(news.output);
  carry.All(news.reached_edges);
}

}  // namespace mpifuzz
