#include "src/plan/topologies.h"

namespace mpifuzz {
namespace {

using enum Function;

const Operand kKeepOrder = Number(0);

Operand Output(Builder& b, const char* name) { return b.Declare(name, CType::kInt); }

void ExpectArray(Builder& b, Operand array, const auto& expected) {
  for (int64_t i = 0; i < std::ssize(expected); ++i)
    b.Expect(Subject::kTopology, ElementOf(array, i), Number(expected[i]));
}

void CheckGrid(Builder& b, const CommLevel& level, const Group& grid, int member, Operand comm) {
  const int64_t dims = std::ssize(grid.dims), room = dims + level.spare;
  if (dims == 0) return;
  const Numbers coordinates = grid.CoordinatesOf(member);
  b.Aside([&] {
    const Operand sizes = b.DeclareArray("dims", CType::kInt, room),
                  periods = b.DeclareArray("periods", CType::kInt, room);
    const Operand own = b.DeclareArray("coords", CType::kInt, room);
    b.Call(kCart_get, comm, Number(room), sizes, periods, own);
    ExpectArray(b, sizes, grid.dims);
    ExpectArray(b, own, coordinates);
    for (int64_t d = 0; d < dims; ++d)
      b.ExpectFlag(Subject::kTopology, ElementOf(periods, d), grid.periods[d] != 0);
  });
  b.Aside([&] {
    const int other = grid.size() - 1 - member;
    const Operand others = b.DeclareArray("coords", CType::kInt, room);
    b.Call(kCart_coords, comm, Number(other), Number(room), others);
    ExpectArray(b, others, grid.CoordinatesOf(other));
  });
  b.Aside([&] {
    // A periodic coordinate wraps around (MPI 4.1, 8.5.5).
    Numbers wrapped = coordinates;
    for (int64_t d = 0; d < dims; ++d) wrapped[d] += grid.periods[d] * grid.dims[d] * level.shift;
    const Operand found = Output(b, "member");
    b.Call(kCart_rank, comm, b.IntList(wrapped), AddressOf(found));
    b.Expect(Subject::kTopology, found, Number(member));
  });
  const int64_t distance = level.shift != 0 ? level.shift : 1;
  for (int64_t d = 0; d < dims; ++d) {
    b.Aside([&] {
      const Operand source = Output(b, "behind"), destination = Output(b, "ahead");
      b.Call(kCart_shift, comm, Number(d), Number(distance), AddressOf(source), AddressOf(destination));
      for (const auto& [answer, way] : {std::pair(source, -distance), std::pair(destination, distance)}) {
        const int expected = grid.Shifted(member, d, way);
        b.Expect(Subject::kTopology, answer,
                 expected == kNoRank ? Named(Constant::kPROC_NULL) : Number(expected));
      }
    });
  }
}

void CheckGraph(Builder& b, const Ranks& neighbors, int member, int64_t spare, Operand comm) {
  const Operand degree = Output(b, "degree"),
                listed = b.DeclareArray("neighbors", CType::kInt, std::ssize(neighbors) + spare + 1);
  b.Call(kGraph_neighbors_count, comm, Number(member), AddressOf(degree));
  b.Expect(Subject::kTopology, degree, Number(std::ssize(neighbors)));
  b.Call(kGraph_neighbors, comm, Number(member), Number(std::ssize(neighbors) + spare), listed);
  ExpectArray(b, listed, neighbors);
}

void CheckDistGraph(Builder& b, const Ranks& sources, const Ranks& destinations, bool ordered, int64_t spare,
                    Operand comm) {
  const Operand in = Output(b, "indegree"), out = Output(b, "outdegree"), weighted = Output(b, "weighted");
  b.Call(kDist_graph_neighbors_count, comm, AddressOf(in), AddressOf(out), AddressOf(weighted));
  b.Expect(Subject::kTopology, in, Number(std::ssize(sources)));
  b.Expect(Subject::kTopology, out, Number(std::ssize(destinations)));
  b.ExpectFlag(Subject::kTopology, weighted, false);
  if (!ordered) return;
  const Operand from = b.DeclareArray("sources", CType::kInt, std::ssize(sources) + spare + 1);
  const Operand to = b.DeclareArray("destinations", CType::kInt, std::ssize(destinations) + spare + 1);
  const Operand unweighted = Named(Constant::kUNWEIGHTED);
  b.Call(kDist_graph_neighbors, comm, Number(std::ssize(sources) + spare), from, unweighted,
         Number(std::ssize(destinations) + spare), to, unweighted);
  ExpectArray(b, from, sources);
  ExpectArray(b, to, destinations);
}

}  // namespace

void MakeTopology(Builder& b, const CommLevel& level, int size, const Groups& made, Operand parent,
                  Operand result) {
  if (level.verb == Making::kCartSub)
    return b.Call(kCart_sub, parent, b.IntList(level.keep), AddressOf(result));
  if (level.verb == Making::kCart) {
    Numbers periods = level.periods;
    periods.resize(level.dims.size());
    const Operand dims = b.IntList(DimsOf(level, size));
    return b.Call(kCart_create, parent, Number(std::ssize(periods)), dims, b.IntList(periods), kKeepOrder,
                  AddressOf(result));
  }
  const auto [index, member] = made.seats[b.rank];
  const Group& graph = made.groups[index];
  const auto list = [&](const Ranks& members) {
    return b.IntList(members.empty() && !level.null_arrays ? Ranks{0} : members);
  };
  if (level.verb == Making::kGraph) {
    Ranks ends, edges;
    for (const Ranks& neighbors : graph.destinations) {
      edges.insert(edges.end(), neighbors.begin(), neighbors.end());
      ends.push_back(static_cast<int>(edges.size()));
    }
    const Operand index_list = b.IntList(ends);
    return b.Call(kGraph_create, parent, Number(size), index_list, list(edges), kKeepOrder,
                  AddressOf(result));
  }
  const Operand unweighted = Named(Constant::kUNWEIGHTED), no_info = Named(Constant::kINFO_NULL);
  if (level.verb == Making::kDistGraphAdjacent) {
    const Ranks &in = graph.sources[member], &out = graph.destinations[member];
    const Operand sources = list(in);
    return b.Call(kDist_graph_create_adjacent, parent, Number(std::ssize(in)), sources, unweighted,
                  Number(std::ssize(out)), list(out), unweighted, no_info, kKeepOrder, AddressOf(result));
  }
  // Any member may name any edge, so each names those of another.
  const int other = static_cast<int>((member + level.salt) % size);
  const Ranks& out = graph.destinations[other];
  const Operand source = b.IntList(Ranks{other}), degree = b.IntList(std::array{std::ssize(out)});
  b.Call(kDist_graph_create, parent, Number(1), source, degree, list(out), unweighted, no_info, kKeepOrder,
         AddressOf(result));
}

void CheckTopology(Builder& b, const CommLevel& level, const Groups& made, Operand comm) {
  if (made.topology == Topology::kNone) return;
  const auto [index, member] = made.seats[b.rank];
  const Group& group = made.groups[index];
  b.Aside([&] {
    const Operand kind = Output(b, "topology");
    b.Call(kTopo_test, comm, AddressOf(kind));
    b.Expect(Subject::kTopology, kind,
             Named(made.topology == Topology::kCart    ? Constant::kCART
                   : made.topology == Topology::kGraph ? Constant::kGRAPH
                                                       : Constant::kDIST_GRAPH));
  });
  if (made.topology == Topology::kCart) return CheckGrid(b, level, group, member, comm);
  b.Aside([&] {
    if (made.topology == Topology::kGraph)
      return CheckGraph(b, group.destinations[member], member, level.spare, comm);
    CheckDistGraph(b, group.sources[member], group.destinations[member],
                   made.topology == Topology::kDistGraph, level.spare, comm);
  });
}

}  // namespace mpifuzz
