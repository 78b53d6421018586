// The memory that the driver shares with its ranks. Nothing here passes through the library under test.
#pragma once

#include <semaphore.h>
#include <sys/types.h>

#include <array>
#include <atomic>

#include "src/case/parse.h"
#include "src/case/validate.h"
#include "src/generate/swarm.h"
#include "src/plan/failure.h"
#include "src/steer/traits.h"
#include "src/wire/counters.h"
#include "src/wire/edges.h"

namespace mpifuzz {

constexpr int kMaxBatchCases = 256;
constexpr int kMaxAvoided = 512;

// Cases that every rank derives for itself.
struct Batch {
  GeneratorOptions options;
  int64_t first_case = 0, end_case = 0;
  int avoided_count = 0;
  std::array<Traits, kMaxAvoided> avoided;

  std::span<const Traits> Avoided() const { return std::span(avoided).first(avoided_count); }
};

// Starts the `harness_error` of a rank whose file system has failed it, whatever the library did before.
constexpr std::string_view kFileProblem = "the folder for MPI-IO: ";

struct Command {
  enum Kind : uint8_t { kBatch, kSingle };

  Kind kind;
  bool feedback;  // The ranks list the edges of a single case, and spend no time on making it fail.
  Batch batch;
  size_t case_bytes;
};

struct alignas(8) Place {
  int32_t op = -1, step = 0;
};

// Asks a thread of a rank to describe its call and its stack.
constexpr int kStackSignalAfterRtMin = 6;

// Written by one rank; the driver reads the atomics at any time and the rest when the rank is idle or dead.
struct alignas(64) RankState {
  sem_t go;
  sem_t renew;  // Asks a rank that forks for another child.
  std::atomic<pid_t> pid;
  std::atomic<pid_t> parent;  // In a forked world: the process that the library takes for this rank.
  std::atomic<bool> busy;
  std::atomic<bool> arrived;  // Done with its part of a case, and waiting for the others.
  std::atomic<bool> in_call;
  std::atomic<bool> threaded;      // Its calls are made by other threads than the main one.
  std::atomic<Place> place;        // Of whichever thread moved last.
  std::atomic<Place> fault_place;  // Of the one that got the signal.
  std::atomic<int32_t> patience;   // How many times longer than usual a call of this case may take.
  std::atomic<bool> is_small;      // None of its calls has any reason to take long.
  std::atomic<int32_t> signal;
  std::atomic<uint64_t> fault_site;
  std::atomic<int64_t> case_index;
  std::atomic<uint64_t> progress;
  std::atomic<int> failure_count;
  std::atomic<int> stacks_given;
  std::atomic<size_t> stacks_bytes;
  std::array<char, 16 << 10> stacks;
  Counters counters;
  std::array<Failure, kMaxBatchCases + 1> failures;  // One for each case, and a fatal one.
  std::atomic<uint32_t> warning_count;
  std::array<Failure, 64> warnings;
  uint64_t waited_steps;  // A bit for each step of the case in which a poll found a request still active.
  size_t edge_count;
  std::array<uint32_t, kMaxEdgesOfCase> edges;
};

// Mapped from a sparse file, so only what is used takes memory. Never constructed: it starts as zeros.
struct Control {
  sem_t done;        // Posted by each rank at start-up and after each command.
  int32_t slowness;  // Of the machine: 1, or more under an emulator.
  bool relayed;      // An agent plays the driver, for this rank alone. `done` is then posted on arrival too.
  bool forked;       // Each rank only keeps its state after MPI_Init, and a child of it does the work.
  std::atomic<int> world_size;
  std::atomic<int64_t> arrivals;  // At the end of a program, by all ranks since they started.
  Capabilities capabilities;
  std::array<char, 8192> version;
  std::array<char, 512> harness_error;   // Not empty if mpifuzz itself failed in a rank.
  std::array<char, 64> edge_table_path;  // Empty if nobody wants coverage.
  std::array<char, 64> output_path;      // For standard error, which the launcher would pass on too late.
  Command command;
  std::array<RankState, kMaxRanks> ranks;
  std::array<char, kMaxCaseBytes> encoded_case;
};

// Before the ranks start.
inline void Prepare(Control& control, int ranks, int32_t slowness) {
  control.slowness = slowness;
  sem_init(&control.done, 1, 0);
  control.arrivals = 0;
  for (int rank = 0; rank < ranks; ++rank) sem_init(&control.ranks[rank].go, 1, 0);
}

// Of a rank that has died, for its successor.
inline void Clear(RankState& state) {
  state.pid = 0;
  state.arrived = state.in_call = state.threaded = false;
  state.signal = 0;
  state.fault_site = 0;
  state.warning_count = 0;
  state.stacks_bytes = 0;
  state.counters = {};
}

// Before `go` is posted.
inline void Assign(RankState& state, const Command& command) {
  state.failure_count = 0;
  state.busy = true;
  state.place = Place{};
  state.case_index = command.kind == Command::kBatch ? command.batch.first_case : 0;
}

}  // namespace mpifuzz
