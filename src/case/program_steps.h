// The steps of a program: many messages at once, collectives, completion, and marks that shape the whole.
// docs/programs.md says what each field means.
#pragma once

#include <vector>

#include "src/case/fields.h"
#include "src/model/node.h"
#include "src/model/reduction.h"

namespace mpifuzz {

enum class Making : uint8_t {
  kDup,
  kSelf,
  kSplit,
  kSplitType,
  kCreate,
  kInter,
  kMerge,
  kCart,
  kCartSub,
  kGraph,
  kDistGraphAdjacent,
  kDistGraph
};
constexpr auto NamesOf(Making /*tag*/) {
  return NameList("comm_dup", "comm_self", "comm_split", "comm_split_type", "comm_create", "intercomm",
                  "intercomm_merge", "cart", "cart_sub", "graph", "dist_graph_adjacent", "dist_graph");
}

// The mpi_assert_ hints.
enum class Hint : uint8_t { kNone, kNoAnyTag, kNoAnySource, kExactLength, kAllowOvertaking };
constexpr auto NamesOf(Hint /*tag*/) {
  return NameList("none", "no_any_tag", "no_any_source", "exact_length", "allow_overtaking");
}

// One call that makes communicators out of others. It is a rule, not a list, so it fits any number of ranks.
struct CommLevel {
  Making verb{};
  Times parts{};     // Colours of a split; members of the first group of an intercommunicator.
  int64_t omit = 0;  // Members at the end that get MPI_COMM_NULL.
  bool reversed = false;
  Numbers dims;  // A 0 stands for as many as fit.
  Numbers periods, keep;
  int64_t shift = 0;   // Asked of MPI_Cart_shift, besides 1.
  int64_t degree = 0;  // Mean, of a random graph.
  int64_t salt = 0;
  Hint hint{};
  bool nonblocking = false;
  bool null_arrays = false;  // For those of a graph that have no entries.
  int64_t spare = 0;         // Room beyond what is needed, in the arrays that a topology is read back into.

  static void Fields(auto& self, auto&& visit) {
    visit("parts", self.parts);
    visit("omit", self.omit);
    visit("reversed", self.reversed);
    visit("dims", self.dims);
    visit("periods", self.periods);
    visit("keep", self.keep);
    visit("shift", self.shift);
    visit("degree", self.degree);
    visit("salt", self.salt);
    visit("hint", self.hint);
    visit("nonblocking", self.nonblocking);
    visit("null_arrays", self.null_arrays);
    visit("spare", self.spare);
  }
  bool operator==(const CommLevel&) const = default;
};

// The way from MPI_COMM_WORLD to a communicator.
using Comm = std::vector<CommLevel>;

enum class Waiting : uint8_t {
  kWait,
  kWaitall,
  kTest,
  kTestall,
  kWaitany,
  kTestany,
  kWaitsome,
  kTestsome,
  kGetStatus
};
constexpr auto NamesOf(Waiting /*tag*/) {
  return NameList("wait", "waitall", "test", "testall", "waitany", "testany", "waitsome", "testsome",
                  "get_status");
}

// How an array of requests is completed, and what else it holds.
struct Completion {
  Waiting by{};
  int64_t nulls = 0, inactive = 0;
  bool ignore_status = false;

  static void Fields(auto& self, auto&& visit) {
    visit("by", self.by);
    visit("nulls", self.nulls);
    visit("inactive", self.inactive);
    visit("ignore_status", self.ignore_status);
  }
  bool operator==(const Completion&) const = default;
};

// What messages, collectives, one-sided calls and accesses to files have in common.
struct Operation {
  std::vector<Piece> from, into;  // Layouts of one signature, which the ranks take in turn.
  bool from_bottom = false, into_bottom = false;
  int64_t from_buffer = 0, into_buffer = 0;  // Steps that give the same number, other than 0, share memory.
  Comm comm;
  Times rounds{};
  Completion completion;
  bool pending = false;  // Leaves its requests to the next Complete.
  bool test_inactive = false;
  bool unstarted = false;  // First makes its persistent requests once more, only to free them.
  bool free_types = false, free_comm = false;  // While they are in use.
  bool large = false;
  int64_t salt = 0;

  static const Piece& LayoutOf(const std::vector<Piece>& layouts, int turn) {
    return layouts[turn % layouts.size()];
  }

  static void DataFields(auto& self, auto&& visit) {
    visit("from", self.from);
    visit("into", self.into);
    visit("comm", self.comm);
  }
  static void OtherFields(auto& self, auto&& visit) {
    visit("from_bottom", self.from_bottom);
    visit("into_bottom", self.into_bottom);
    visit("from_buffer", self.from_buffer);
    visit("into_buffer", self.into_buffer);
    visit("rounds", self.rounds);
    Completion::Fields(self.completion, visit);
    visit("pending", self.pending);
    visit("test_inactive", self.test_inactive);
    visit("unstarted", self.unstarted);
    visit("free_types", self.free_types);
    visit("free_comm", self.free_comm);
    visit("large", self.large);
    visit("salt", self.salt);
  }
  bool operator==(const Operation&) const = default;
};

enum class Traffic : uint8_t {
  kPair,
  kSelf,
  kNull,
  kRing,
  kBoth,
  kInward,
  kOutward,
  kStar,
  kAllPairs,
  kHalo,
  kCoupled,
  kRandom
};
constexpr auto NamesOf(Traffic /*tag*/) {
  return NameList("pair", "self", "null", "ring", "both", "inward", "outward", "star", "all_pairs", "halo",
                  "coupled", "random");
}

enum class SendMode : uint8_t { kStandard, kSynchronous, kBuffered, kReady };
constexpr auto NamesOf(SendMode /*tag*/) { return NameList("standard", "synchronous", "buffered", "ready"); }

// From kSendrecv on, the way of sending decides that of receiving too.
enum class Sending : uint8_t {
  kBlocking,
  kNonblocking,
  kPersistent,
  kSendrecv,
  kReplace,
  kIsendrecv,
  kIreplace,
  kPartitioned
};
constexpr auto NamesOf(Sending /*tag*/) {
  return NameList("blocking", "nonblocking", "persistent", "sendrecv", "sendrecv_replace", "isendrecv",
                  "isendrecv_replace", "partitioned");
}

enum class Receiving : uint8_t {
  kBlocking,
  kNonblocking,
  kPersistent,
  kProbe,
  kIprobe,
  kMprobe,
  kImprobe,
  kImrecv,
  kCancel
};
constexpr auto NamesOf(Receiving /*tag*/) {
  return NameList("blocking", "nonblocking", "persistent", "probe", "iprobe", "mprobe", "improbe", "imrecv",
                  "cancel");
}

// Whether a barrier puts the receives before the sends, or after them.
enum class Posting : uint8_t { kAnyTime, kEarly, kLate };
constexpr auto NamesOf(Posting /*tag*/) { return NameList("any_time", "early", "late"); }

// Of the messages between two ranks. kFalling receives those with higher tags first.
enum class Tags : uint8_t { kSame, kRising, kFalling };
constexpr auto NamesOf(Tags /*tag*/) { return NameList("same", "rising", "falling"); }

enum class Readying : uint8_t { kRising, kFalling, kShuffled, kRange, kList };
constexpr auto NamesOf(Readying /*tag*/) {
  return NameList("rising", "falling", "shuffled", "range", "list");
}

struct Messages : Operation {
  enum class Verb : uint8_t { kMessages };
  Verb verb{};
  Traffic traffic{};
  int64_t root = 0, distance = 0;
  Times burst{};
  SendMode mode{};
  Sending send{};
  Receiving receive{};
  Posting post{};
  bool any_source = false, any_tag = false;
  Tags tags{};
  bool startall = false, free_requests = false;
  int64_t pool = 0, cancelled = 0;
  Times partitions{}, into_partitions{};
  Readying pready{};
  bool parrived = false;

  // One call sends and receives.
  bool Combined() const { return send >= Sending::kSendrecv && send <= Sending::kIreplace; }
  bool Replaces() const { return send == Sending::kReplace || send == Sending::kIreplace; }
  bool Partitioned() const { return send == Sending::kPartitioned; }
  bool SendsLeaveRequests() const { return send == Sending::kNonblocking || send == Sending::kPersistent; }
  // Whether a rank can start all its sends, or all its receives, with no help from its peers.
  bool SendsReturn() const { return (SendsLeaveRequests() && pool == 0) || mode == SendMode::kBuffered; }
  bool ReceivesReturn() const {
    return receive == Receiving::kNonblocking || receive == Receiving::kPersistent;
  }
  // The ranks go through the messages together, one by one.
  bool InLockstep() const { return !Partitioned() && !SendsReturn() && !ReceivesReturn(); }

  static void Fields(auto& self, auto&& visit) {
    DataFields(self, visit);
    visit("traffic", self.traffic);
    visit("root", self.root);
    visit("distance", self.distance);
    visit("burst", self.burst);
    visit("mode", self.mode);
    visit("send", self.send);
    visit("receive", self.receive);
    visit("post", self.post);
    visit("any_source", self.any_source);
    visit("any_tag", self.any_tag);
    visit("tags", self.tags);
    visit("startall", self.startall);
    visit("free_requests", self.free_requests);
    visit("pool", self.pool);
    visit("cancelled", self.cancelled);
    visit("partitions", self.partitions);
    visit("into_partitions", self.into_partitions);
    visit("pready", self.pready);
    visit("parrived", self.parrived);
    OtherFields(self, visit);
  }
  bool operator==(const Messages&) const = default;
};
constexpr auto NamesOf(Messages::Verb /*tag*/) { return NameList("messages"); }

enum class Gathering : uint8_t {
  kBarrier,
  kBcast,
  kGather,
  kGatherv,
  kScatter,
  kScatterv,
  kAllgather,
  kAllgatherv,
  kAlltoall,
  kAlltoallv,
  kAlltoallw,
  kNeighborAllgather,
  kNeighborAllgatherv,
  kNeighborAlltoall,
  kNeighborAlltoallv,
  kNeighborAlltoallw,
  kReduceLocal,
  kReduce,
  kAllreduce,
  kReduceScatterBlock,
  kReduceScatter,
  kScan,
  kExscan
};
constexpr auto NamesOf(Gathering /*tag*/) {
  return NameList("barrier", "bcast", "gather", "gatherv", "scatter", "scatterv", "allgather", "allgatherv",
                  "alltoall", "alltoallv", "alltoallw", "neighbor_allgather", "neighbor_allgatherv",
                  "neighbor_alltoall", "neighbor_alltoallv", "neighbor_alltoallw", "reduce_local", "reduce",
                  "allreduce", "reduce_scatter_block", "reduce_scatter", "scan", "exscan");
}

enum class Style : uint8_t { kBlocking, kNonblocking, kPersistent };
constexpr auto NamesOf(Style /*tag*/) { return NameList("blocking", "nonblocking", "persistent"); }

// What is passed where the standard ignores an argument, or a buffer has no entries.
enum class Ignored : uint8_t { kPlausible, kNull, kJunk };
constexpr auto NamesOf(Ignored /*tag*/) { return NameList("plausible", "null", "junk"); }

constexpr auto NamesOf(Operator /*tag*/) {
  return NameList("sum", "max", "min", "prod", "land", "lor", "lxor", "band", "bor", "bxor", "maxloc",
                  "minloc", "user", "user_ordered");
}

struct Collective : Operation {
  Gathering verb{};
  Style style{};
  int64_t root = 0;
  bool in_place = false;
  Operator op{};
  int64_t uneven = 0;  // If not 0, seeds how many times each block holds its layout.
  int64_t gap = 0;     // Before each block, in layouts.
  bool reversed = false;
  Ignored ignored{};

  static void Fields(auto& self, auto&& visit) {
    DataFields(self, visit);
    visit("style", self.style);
    visit("root", self.root);
    visit("in_place", self.in_place);
    visit("op", self.op);
    visit("uneven", self.uneven);
    visit("gap", self.gap);
    visit("reversed", self.reversed);
    visit("ignored", self.ignored);
    OtherFields(self, visit);
  }
  bool operator==(const Collective&) const = default;
};

// Completes, on every rank and as one array, the requests that earlier steps left pending.
struct Complete {
  enum class Verb : uint8_t { kComplete };
  Verb verb{};
  Completion completion;

  static void Fields(auto& self, auto&& visit) { Completion::Fields(self.completion, visit); }
  bool operator==(const Complete&) const = default;
};
constexpr auto NamesOf(Complete::Verb /*tag*/) { return NameList("complete"); }

enum class Mark : uint8_t {
  kRepeat,    // The steps since the last mark run `times` times in all.
  kThread,    // The steps up to the next such mark are a thread's.
  kInit,      // The case is the first traffic after MPI_Init.
  kFinalize,  // MPI_Finalize follows at once.
  kSoak,      // The whole case runs in windows of `times` runs, and the heap must stop growing.
};
constexpr auto NamesOf(Mark /*tag*/) { return NameList("repeat", "thread", "init", "finalize", "soak"); }

struct Marker {
  Mark verb{};
  Times times{};

  static void Fields(auto& self, auto&& visit) { visit("times", self.times); }
  bool operator==(const Marker&) const = default;
};

}  // namespace mpifuzz
