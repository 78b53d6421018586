/* The layer that `mpifuzz record` preloads. It has both the MPI and the PMPI names, since Fortran's bindings
 * often call the latter. */
#define _GNU_SOURCE /* NOLINT(*-reserved-identifier,readability-identifier-naming) */
#include "src/record/layer.h"

#include <dlfcn.h>
#include <mpi.h>
#include <string.h>

#include "src/mpi/optional_types.h"

#define HANDLE(handle) ((int64_t)(intptr_t)(handle))

void* mpifuzz_next_symbol(const char* name) {
  /* Not a tail call, which would ask on behalf of the caller. */
  void* volatile found = dlsym(RTLD_NEXT, name);
  return found;
}

#define INTERCEPT(prefix, name, kind, arguments)                                                    \
  int prefix##Intercept##name(MPIFUZZ_WORDS) __asm__(#prefix #name);                                \
  int prefix##Intercept##name(MPIFUZZ_WORDS) {                                                      \
    static struct mpifuzz_intercepted call = {"MPI_" #name, #kind, arguments, #prefix #name, NULL}; \
    const intptr_t words[mpifuzz_most_arguments] = {a, b, c, d, e, f, g, h, i, j, k, l, m};         \
    return mpifuzz_intercept(&call, words, __builtin_return_address(0));                            \
  }
#define CALL(name, kind, arguments) \
  INTERCEPT(MPI_, name, kind, arguments) INTERCEPT(PMPI_, name, kind, arguments)
#if MPI_VERSION >= 4
#define LARGE(name, kind, arguments) CALL(name##_c, kind, arguments)
#else
#define LARGE(name, kind, arguments)
#endif
#define BOTH(name, kind, arguments) CALL(name, kind, arguments) LARGE(name, kind, arguments)
#include "src/record/recorded_calls.def"

static void Describe(int64_t handle, struct mpifuzz_comm* about) {
  MPI_Comm comm = (MPI_Comm)(intptr_t)handle;
  int topology = MPI_UNDEFINED, weighted = 0;
  if (comm == MPI_COMM_NULL) return;
  PMPI_Comm_rank(comm, &about->rank);
  PMPI_Comm_test_inter(comm, &about->inter);
  (about->inter ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &about->members);
  if (!about->inter) PMPI_Topo_test(comm, &topology);
  if (topology == MPI_CART) {
    PMPI_Cartdim_get(comm, &about->sources);
    about->destinations = about->sources *= 2;
  } else if (topology == MPI_GRAPH) {
    PMPI_Graph_neighbors_count(comm, about->rank, &about->sources);
    about->destinations = about->sources;
  } else if (topology == MPI_DIST_GRAPH) {
    PMPI_Dist_graph_neighbors_count(comm, &about->sources, &about->destinations, &weighted);
  }
}

static int WorldRank(int64_t handle, int peer) {
  MPI_Comm comm = (MPI_Comm)(intptr_t)handle;
  MPI_Group group = MPI_GROUP_NULL, world = MPI_GROUP_NULL;
  int inter = 0, rank = MPI_UNDEFINED;
  PMPI_Comm_test_inter(comm, &inter);
  (inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(group, 1, &peer, world, &rank);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  return rank == MPI_UNDEFINED ? -1 : rank;
}

/* The markers of MPI-1, where the library still has them. */
static int64_t Marker(const char* of_open_mpi, int64_t of_mpich) {
#ifdef OPEN_MPI
  (void)of_mpich;
  return HANDLE(dlsym(RTLD_DEFAULT, of_open_mpi));
#else
  (void)of_open_mpi;
  return of_mpich;
#endif
}
#if defined(OPEN_MPI) || !defined(MPI_LB)
#undef MPI_LB
#undef MPI_UB
#define MPI_LB MPI_DATATYPE_NULL
#define MPI_UB MPI_DATATYPE_NULL
#endif

void mpifuzz_describe_library(const char* family, struct mpifuzz_library* library) {
  /* With room for that of any other library. */
  static char version[MPI_MAX_LIBRARY_VERSION_STRING + 16384];
  const int64_t leaves[] = {
#define BASIC(name, ...) HANDLE(MPI_##name),
#define PAIR(name, ...) HANDLE(MPI_##name),
#define F90(...)
#include "src/model/leaves.def"
  };
  const int64_t operators[] = {HANDLE(MPI_SUM),  HANDLE(MPI_MAX),  HANDLE(MPI_MIN),    HANDLE(MPI_PROD),
                               HANDLE(MPI_LAND), HANDLE(MPI_LOR),  HANDLE(MPI_LXOR),   HANDLE(MPI_BAND),
                               HANDLE(MPI_BOR),  HANDLE(MPI_BXOR), HANDLE(MPI_MAXLOC), HANDLE(MPI_MINLOC)};
  static int64_t kept_leaves[sizeof leaves / sizeof leaves[0]],
      kept_operators[sizeof operators / sizeof operators[0]];
  int length = 0, level = MPI_THREAD_SINGLE;
  PMPI_Get_library_version(version, &length);
  library->version = version;
  if (strncmp(version, family, strlen(family)) != 0) return;
  PMPI_Query_thread(&level);
  *library = (struct mpifuzz_library){
      .handle_bytes = sizeof(MPI_Datatype),
      .world = HANDLE(MPI_COMM_WORLD),
      .null_request = HANDLE(MPI_REQUEST_NULL),
      .null_type = HANDLE(MPI_DATATYPE_NULL),
      .lb = Marker("ompi_mpi_lb", HANDLE(MPI_LB)),
      .ub = Marker("ompi_mpi_ub", HANDLE(MPI_UB)),
      .packed = HANDLE(MPI_PACKED),
      .in_place = (intptr_t)MPI_IN_PLACE,
      .proc_null = MPI_PROC_NULL,
      .any_source = MPI_ANY_SOURCE,
      .any_tag = MPI_ANY_TAG,
      .undefined = MPI_UNDEFINED,
      .order_fortran = MPI_ORDER_FORTRAN,
      .distribute_block = MPI_DISTRIBUTE_BLOCK,
      .distribute_cyclic = MPI_DISTRIBUTE_CYCLIC,
      .default_darg = MPI_DISTRIBUTE_DFLT_DARG,
      .leaves = memcpy(kept_leaves, leaves, sizeof leaves),
      .operators = memcpy(kept_operators, operators, sizeof operators),
      .leaf_count = sizeof leaves / sizeof leaves[0],
      .operator_count = sizeof operators / sizeof operators[0],
      .version = version,
      .threads = level == MPI_THREAD_MULTIPLE,
      .describe = Describe,
      .world_rank = WorldRank,
  };
}
