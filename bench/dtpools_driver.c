// Runs DTPools, MPICH's random datatype generator, as fast as it goes on one or two ranks.
//
//   dtpools_driver SECONDS MEAN_PAYLOAD_BYTES [all]
//
// `all` takes every base type, which reaches more of the library and is slower.
// A transfer draws a layout for each side, fills both buffers, moves the data and checks what arrived.
// Prints one line of JSON with the names that mpifuzz's stats.json uses. Start-up is not timed.

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

// Needs mpi.h before it.
#include <dtpools.h>

enum {
  // Allocated once, so that DTPools pays for no page faults, and large enough that it rarely redraws.
  kBufferBytes = 1 << 26,
  // A pool has a short cycle of random numbers; kept longer, it would repeat its layouts.
  kTransfersPerPool = 64,
};

// The base types of MPICH's own tests, with the struct cut to 40 bytes to fit the smallest payload.
enum { kUsualBaseTypes = 2 };
static const char* const kBaseTypes[] = {
    "MPI_INT", "MPI_INT:2+MPI_DOUBLE:4",
    // The rest of those that DTPools can fill.
    "MPI_CHAR", "MPI_BYTE", "MPI_WCHAR", "MPI_SHORT", "MPI_LONG", "MPI_LONG_LONG_INT", "MPI_FLOAT",
    "MPI_DOUBLE", "MPI_LONG_DOUBLE", "MPI_INT8_T", "MPI_INT16_T", "MPI_INT32_T", "MPI_INT64_T", "MPI_UINT8_T",
    "MPI_UINT16_T", "MPI_UINT32_T", "MPI_UINT64_T", "MPI_UNSIGNED", "MPI_UNSIGNED_CHAR", "MPI_UNSIGNED_LONG",
    "MPI_UNSIGNED_LONG_LONG", "MPI_C_FLOAT_COMPLEX", "MPI_C_DOUBLE_COMPLEX", "MPI_C_LONG_DOUBLE_COMPLEX",
    "MPI_FLOAT_INT", "MPI_DOUBLE_INT", "MPI_LONG_INT", "MPI_2INT", "MPI_SHORT_INT", "MPI_LONG_DOUBLE_INT"};

enum Counter { kTransfers, kPayloadBytes, kDatatypes, kWrong, kCpuMicroseconds, kCounters };
static long long counters[kCounters];

static int rank, ranks;
static char *source, *target, *staging;

// Counts the derived types that DTPools commits, which is what mpifuzz calls a datatype.
int MPI_Type_commit(MPI_Datatype* type) {
  counters[kDatatypes]++;
  return PMPI_Type_commit(type);
}

// The edge counters of an instrumented library, and which of them have ever been set.
static struct Module {
  uint8_t *counters, *reached;
  size_t count;
} modules[1024];
static int module_count;

// NOLINTNEXTLINE(*-reserved-identifier,readability-identifier-naming,readability-non-const-parameter)
void __sanitizer_cov_8bit_counters_init(uint8_t* start, uint8_t* stop) {
  for (int i = 0; i < module_count; i++) {
    if (modules[i].counters == start) return;
  }
  modules[module_count++] = (struct Module){start, calloc(stop - start, 1), stop - start};
}

// NOLINTNEXTLINE(*-reserved-identifier,readability-identifier-naming)
void __sanitizer_cov_pcs_init(const uintptr_t* start, const uintptr_t* stop) { (void)start, (void)stop; }

// Often, since a counter wraps around.
static void SweepEdges(void) {
  for (struct Module* module = modules; module < modules + module_count; module++) {
    for (size_t i = 0; i < module->count; i++) module->reached[i] |= module->counters[i] != 0;
  }
}

static long long EdgesOfAllRanks(void) {
  long long edges = 0;
  for (struct Module* module = modules; module < modules + module_count; module++) {
    MPI_Allreduce(MPI_IN_PLACE, module->reached, (int)module->count, MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
    for (size_t i = 0; i < module->count; i++) edges += module->reached[i];
  }
  return edges;
}

static void Require(bool ok, const char* problem) {
  if (ok) return;
  fprintf(stderr, "dtpools_driver: %s\n", problem);
  MPI_Abort(MPI_COMM_WORLD, 2);
  exit(2);
}

// The same sequence on every rank, so that the two sides agree on each count with no message.
static int Draw(int bound) {
  static uint64_t state = 1;
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (int)((state >> 33) % (uint64_t)bound);
}

typedef struct {
  DTP_obj_s layout;
  char* base;
  int count;
  MPI_Datatype type;
} Side;

// Draws a layout of `elements` base elements and fills it with first, first + step, and so on.
static Side NewSide(DTP_pool_s pool, char* buffer, int elements, int first, int step) {
  DTP_obj_s layout;
  int result = DTP_ERR_MAXED_ATTEMPTS;
  while (result == DTP_ERR_MAXED_ATTEMPTS) result = DTP_obj_create(pool, &layout, kBufferBytes);
  Require(result == DTP_SUCCESS, "cannot create a layout");
  Require(DTP_obj_buf_init(layout, buffer, first, step, elements) == DTP_SUCCESS, "cannot fill a buffer");
  return (Side){layout, buffer + layout.DTP_buf_offset, (int)layout.DTP_type_count, layout.DTP_datatype};
}

static Side NewSource(DTP_pool_s pool, int elements) { return NewSide(pool, source, elements, 0, 1); }

static Side NewTarget(DTP_pool_s pool, int elements) { return NewSide(pool, target, elements, -1, -1); }

static void CheckAndFree(Side to, int elements) {
  if (DTP_obj_buf_check(to.layout, target, 0, 1, elements) != DTP_SUCCESS) counters[kWrong]++;
  DTP_obj_free(to.layout);
}

static void TransferWithinRank(DTP_pool_s pool, int elements, bool pack) {
  const Side from = NewSource(pool, elements);
  const Side to = NewTarget(pool, elements);
  if (pack) {
    int written = 0;
    int read = 0;
    MPI_Pack(from.base, from.count, from.type, staging, kBufferBytes, &written, MPI_COMM_WORLD);
    MPI_Unpack(staging, written, &read, to.base, to.count, to.type, MPI_COMM_WORLD);
  } else {
    MPI_Sendrecv(from.base, from.count, from.type, 0, 0, to.base, to.count, to.type, 0, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  }
  CheckAndFree(to, elements);
  DTP_obj_free(from.layout);
}

static void TransferBetweenRanks(DTP_pool_s pool, int elements) {
  if (rank == 0) {
    const Side from = NewSource(pool, elements);
    MPI_Send(from.base, from.count, from.type, 1, 0, MPI_COMM_WORLD);
    DTP_obj_free(from.layout);
  } else {
    const Side to = NewTarget(pool, elements);
    MPI_Recv(to.base, to.count, to.type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    CheckAndFree(to, elements);
  }
}

static void RunPool(const char* base_type, int mean_bytes) {
  DTP_pool_s pool;
  Require(DTP_pool_create(base_type, 1, Draw(1 << 30) + rank, &pool) == DTP_SUCCESS, "cannot create a pool");
  int element_bytes = 0;
  MPI_Type_size(pool.DTP_base_type, &element_bytes);
  const int most_elements = 2 * mean_bytes / element_bytes - 1;

  for (int i = 0; i < kTransfersPerPool; i++) {
    const int elements = most_elements > 1 ? 1 + Draw(most_elements) : 1;
    DTP_pool_update_count(pool, elements);
    if (ranks == 1) {
      TransferWithinRank(pool, elements, i % 2 == 1);
    } else {
      TransferBetweenRanks(pool, elements);
    }
    if (rank == 0) {
      counters[kTransfers]++;
      counters[kPayloadBytes] += (long long)elements * element_bytes;
    }
  }
  DTP_pool_free(pool);
}

static bool TimeIsUp(double deadline) {
  int up = MPI_Wtime() >= deadline;
  MPI_Allreduce(MPI_IN_PLACE, &up, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
  return up;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Require(argc >= 3 && ranks <= 2, "usage: mpiexec -n 1|2 dtpools_driver SECONDS MEAN_PAYLOAD_BYTES [all]");
  const double seconds = strtod(argv[1], NULL);
  const int mean_bytes = (int)strtol(argv[2], NULL, 10);
  const size_t base_types = argc > 3 ? sizeof kBaseTypes / sizeof *kBaseTypes : kUsualBaseTypes;
  source = malloc(kBufferBytes);
  target = malloc(kBufferBytes);
  staging = malloc(kBufferBytes);
  Require(source && target && staging, "out of memory");

  MPI_Barrier(MPI_COMM_WORLD);
  const clock_t start = clock();
  const double deadline = MPI_Wtime() + seconds;
  do {
    for (size_t i = 0; i < base_types; i++) RunPool(kBaseTypes[i], mean_bytes), SweepEdges();
  } while (!TimeIsUp(deadline));
  counters[kCpuMicroseconds] = (long long)((double)(clock() - start) * 1e6 / CLOCKS_PER_SEC);

  MPI_Allreduce(MPI_IN_PLACE, counters, kCounters, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
  const long long edges = EdgesOfAllRanks();
  if (rank == 0) {
    printf(
        "{\"transfers\": %lld, \"payload_bytes\": %lld, \"datatypes\": %lld, \"wrong\": %lld, "
        "\"edges\": %lld, \"cpu_s\": %f}\n",
        counters[kTransfers], counters[kPayloadBytes], counters[kDatatypes], counters[kWrong], edges,
        (double)counters[kCpuMicroseconds] / 1e6);
    fflush(stdout);
  }
  MPI_Finalize();
  return 0;
}
