/* A PMPI layer that plants bugs in a working library. FAULT holds their names, separated by commas.
 * Each needs some condition, as a real bug does, so that finding and minimizing it take real work. */
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>
#include <sys/types.h>
#include <unistd.h>

#include "faults.h"

enum { kMaxLinks = 256, kLongMessage = 100, kLargeMessage = 3000, kCrowd = 1000, kWrap = 5000 };

static int CombinerOf(MPI_Datatype type) {
  int combiner;
#if MPI_VERSION >= 4
  /* The plain form refuses types that were made by large-count calls. */
  MPI_Count integers, addresses, counts, types;
  PMPI_Type_get_envelope_c(type, &integers, &addresses, &counts, &types, &combiner);
#else
  int integers, addresses, types;
  PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
#endif
  return combiner;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each mpi.h has its own. */

/* Types. */

/* MPI_Type_contiguous notes the derived child of each type that it makes. */
static struct {
  MPI_Datatype parent, child;
  int used, orphaned;
} links[kMaxLinks];

static int IsOrphan(MPI_Datatype type) {
  for (int i = 0; i < kMaxLinks; ++i) {
    if (links[i].used && links[i].parent == type) return links[i].orphaned;
  }
  return 0;
}

int MPI_Type_contiguous(int count, MPI_Datatype child, MPI_Datatype* type) {
  const int result = PMPI_Type_contiguous(count, child, type);
  if (!Planted("freed_child") || CombinerOf(child) == MPI_COMBINER_NAMED) return result;
  for (int i = 0; i < kMaxLinks; ++i) {
    if (links[i].used) continue;
    links[i].parent = *type;
    links[i].child = child;
    links[i].used = 1;
    links[i].orphaned = 0;
    break;
  }
  return result;
}

/* Left by freeing a subarray, as on a list of free objects. */
static int free_list_is_damaged;

int MPI_Type_free(MPI_Datatype* type) {
  if (Planted("free_list") && CombinerOf(*type) == MPI_COMBINER_SUBARRAY &&
      SizeOf(*type) == 7 * (MPI_Count)sizeof(int))
    free_list_is_damaged = 1;
  for (int i = Planted("freed_child") ? 0 : kMaxLinks; i < kMaxLinks; ++i) {
    if (links[i].parent == *type) links[i].used = 0;
    if (links[i].child == *type) links[i].orphaned = 1;
  }
  return PMPI_Type_free(type);
}

static int committed_alive;

static int CountDeath(MPI_Datatype type, int key, void* value, void* state) {
  (void)type, (void)key, (void)value, (void)state;
  --committed_alive;
  return MPI_SUCCESS;
}

static void CountBirth(MPI_Datatype type) {
  static int key = MPI_KEYVAL_INVALID;
  const int combiner = CombinerOf(type);
  if (combiner == MPI_COMBINER_NAMED || combiner == MPI_COMBINER_F90_INTEGER ||
      combiner == MPI_COMBINER_F90_REAL || combiner == MPI_COMBINER_F90_COMPLEX) {
    return;
  }
  if (key == MPI_KEYVAL_INVALID) PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, CountDeath, &key, NULL);
  PMPI_Type_set_attr(type, key, NULL);
  ++committed_alive;
}

int MPI_Type_commit(MPI_Datatype* type) {
  static int commits;
  /* Stands for a kill from outside, which no case brings about again. */
  if (Planted("killed") && ++commits == kCrowd) raise(SIGKILL);
  if (Planted("crowd")) CountBirth(*type);
  return PMPI_Type_commit(type);
}

/* Stands for a machine with room for five ranks. */
__attribute__((constructor)) static void RefuseManyRanks(void) {
  const char* const ranks = getenv(getenv("PMI_SIZE") != NULL ? "PMI_SIZE" : "OMPI_COMM_WORLD_SIZE");
  if (Planted("few_ranks") && ranks != NULL && strtol(ranks, NULL, 10) > 5) _exit(1);
}

static pid_t first_process;

/* Each process that is launched adds a line to the file STARTS. */
__attribute__((constructor)) static void NoteProcess(void) {
  first_process = getpid();
  FILE* const starts = getenv("STARTS") != NULL ? fopen(getenv("STARTS"), "a") : NULL;
  if (starts == NULL) return;
  fputs("started\n", starts);
  fclose(starts);
}

int MPI_Type_dup(MPI_Datatype child, MPI_Datatype* type) {
  const int is_forked = Planted("dislikes_forks") && getpid() != first_process;
  if (Planted("segfault") && (is_forked || CombinerOf(child) == MPI_COMBINER_INDEXED)) Spoil(NULL, 0);
  return PMPI_Type_dup(child, type);
}

int MPI_Type_create_hvector(int count, int length, MPI_Aint stride, MPI_Datatype child, MPI_Datatype* type) {
  enum { kBite = 1 << 20, kMostBites = 4096 };
  static void* volatile bite;
  for (int i = 0; Planted("glutton") && count > 1 && i < kMostBites; ++i)
    bite = memset(malloc(kBite), 1, kBite);
  (void)bite;
  return PMPI_Type_create_hvector(count, length, stride, child, type);
}

int MPI_Type_create_subarray(int dimensions, const int sizes[], const int subsizes[], const int starts[],
                             int order, MPI_Datatype child, MPI_Datatype* type) {
  if (Planted("error_return") && dimensions >= 2 && order == MPI_ORDER_FORTRAN) {
    PMPI_Comm_call_errhandler(MPI_COMM_WORLD, MPI_ERR_INTERN);
    return MPI_ERR_INTERN;
  }
  return PMPI_Type_create_subarray(dimensions, sizes, subsizes, starts, order, child, type);
}

/* Queries. */

int MPI_Type_size(MPI_Datatype type, int* size) {
  const int result = PMPI_Type_size(type, size);
  if (Planted("crowd") && committed_alive > kCrowd) ++*size;
  if (Planted("no_cxx") && type == MPI_CXX_BOOL) *size = 0;
  return result;
}

int MPI_Type_get_extent(MPI_Datatype type, MPI_Aint* lb, MPI_Aint* extent) {
  const int result = PMPI_Type_get_extent(type, lb, extent);
  if (Planted("extent") && CombinerOf(type) == MPI_COMBINER_INDEXED_BLOCK && *lb > 0) *extent += *lb;
  return result;
}

int MPI_Type_get_contents(MPI_Datatype type, int max_integers, int max_addresses, int max_types,
                          int integers[], MPI_Aint addresses[], MPI_Datatype types[]) {
  const int result =
      PMPI_Type_get_contents(type, max_integers, max_addresses, max_types, integers, addresses, types);
  if (Planted("contents") && CombinerOf(type) == MPI_COMBINER_HINDEXED && integers[0] >= 3)
    addresses[2] = addresses[1];
  return result;
}

int MPI_Get_count(const MPI_Status* status, MPI_Datatype type, int* count) {
  const int result = PMPI_Get_count(status, type, count);
  if (Planted("get_count") && *count == MPI_UNDEFINED) *count = 0;
  return result;
}

int MPI_Pack_size(int count, MPI_Datatype type, MPI_Comm comm, int* size) {
  const int result = PMPI_Pack_size(count, type, comm, size);
  if (Planted("pack_size") && count >= 2 && CombinerOf(type) == MPI_COMBINER_HVECTOR)
    *size = (int)((count - 1) * SizeOf(type));
  return result;
}

/* Packing. */

int MPI_Pack(const void* from, int count, MPI_Datatype type, void* packed, int size, int* position,
             MPI_Comm comm) {
  const int start = *position, result = PMPI_Pack(from, count, type, packed, size, position, comm);
  if (result != MPI_SUCCESS || *position == start) return result;
  if (Planted("abort") && start > 0 && CombinerOf(type) == MPI_COMBINER_VECTOR) PMPI_Abort(comm, 3);
  if (Planted("freed_child") && IsOrphan(type)) Spoil(packed, *position - 1);
  return result;
}

/* The offset of the byte after the first block, if `type` is a vector with a gap there. Otherwise 0. */
static MPI_Aint FirstGap(MPI_Datatype type) {
  const Span span = SpanOf(type);
  int integers[3];
  MPI_Aint no_addresses[1], lb, extent;
  MPI_Datatype child;
  if (CombinerOf(type) != MPI_COMBINER_VECTOR || span.begin != 0) return 0;
  if (PMPI_Type_get_contents(type, 3, 0, 1, integers, no_addresses, &child) != MPI_SUCCESS) return 0;
  if (CombinerOf(child) != MPI_COMBINER_NAMED) {
    PMPI_Type_free(&child);
    return 0;
  }
  PMPI_Type_get_extent(child, &lb, &extent);
  return integers[0] >= 2 && integers[2] > integers[1] ? integers[1] * extent : 0;
}

static int IsUnlucky(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  static unsigned state;
  if (state == 0) state = (unsigned)now.tv_usec + 1;
  state = state * 1664525 + 1013904223;
  return (state >> 16) % 40 == 0;
}

int MPI_Unpack(const void* packed, int size, int* position, void* into, int count, MPI_Datatype type,
               MPI_Comm comm) {
  static long unpacks;
  const int start = *position, result = PMPI_Unpack(packed, size, position, into, count, type, comm);
  if (result != MPI_SUCCESS || *position == start) return result;
  if (Planted("unpack_byte") && count >= 2 && CombinerOf(type) == MPI_COMBINER_HINDEXED_BLOCK)
    Spoil(into, SpanOf(type).begin);
  if (Planted("gap_write") && FirstGap(type) > 0) Spoil(into, FirstGap(type));
  if (Planted("overrun") && count == 1 && SizeOf(type) > 16 && CombinerOf(type) == MPI_COMBINER_CONTIGUOUS)
    Spoil(into, SpanOf(type).end);
  if (Planted("unpack_twin") && count >= 2 && CombinerOf(type) == MPI_COMBINER_SUBARRAY)
    Spoil(into, SpanOf(type).begin);
  if (Planted("counter") && ++unpacks == kWrap) Spoil(into, SpanOf(type).begin);
  if (Planted("chance") && CombinerOf(type) == MPI_COMBINER_VECTOR && IsUnlucky())
    Spoil(into, SpanOf(type).begin);
  if (free_list_is_damaged && CombinerOf(type) == MPI_COMBINER_VECTOR) Spoil(into, SpanOf(type).begin);
  if (Planted("packed_input") && CombinerOf(type) == MPI_COMBINER_VECTOR) Spoil(packed, start);
  return result;
}

/* Messages. */

static int IsPeer(int rank, MPI_Comm comm) {
  int own;
  PMPI_Comm_rank(comm, &own);
  return rank != own;
}

/* Adds a line to the file that HANG_LOG names, so that a test can wait for the hang to begin. */
static void Spin(void) {
  const char* const path = getenv("HANG_LOG");
  FILE* const log = path != NULL ? fopen(path, "a") : NULL;
  if (log != NULL) {
    fputs("spinning\n", log);
    fclose(log);
  }
  for (volatile int forever = 1; forever;) {
  }
}

static void AfterReceive(void* into, MPI_Datatype type, int source, MPI_Comm comm, MPI_Status* status) {
  int bytes;
  PMPI_Get_count(status, MPI_BYTE, &bytes);
  if (Planted("status_tag") && bytes >= kLongMessage) ++status->MPI_TAG;
  if (Planted("large_message") && IsPeer(source, comm) && bytes >= kLargeMessage && bytes >= SizeOf(type))
    Spoil(into, SpanOf(type).begin);
  if (Planted("hang") && IsPeer(source, comm) && CombinerOf(type) == MPI_COMBINER_VECTOR) Spin();
}

static void AfterSend(const void* from, int count, MPI_Datatype type) {
  if (Planted("send_buffer") && count >= 2 && SizeOf(type) > 0 && CombinerOf(type) == MPI_COMBINER_INDEXED)
    Spoil(from, SpanOf(type).begin);
}

int MPI_Send(const void* from, int count, MPI_Datatype type, int destination, int tag, MPI_Comm comm) {
  const int result = PMPI_Send(from, count, type, destination, tag, comm);
  AfterSend(from, count, type);
  return result;
}

int MPI_Recv(void* into, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
             MPI_Status* status) {
  MPI_Status own;
  if (status == MPI_STATUS_IGNORE) status = &own;
  const int result = PMPI_Recv(into, count, type, source, tag, comm, status);
  if (result == MPI_SUCCESS) AfterReceive(into, type, source, comm, status);
  return result;
}

int MPI_Sendrecv(const void* from, int send_count, MPI_Datatype send_type, int destination, int send_tag,
                 void* into, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                 MPI_Status* status) {
  MPI_Status own;
  if (status == MPI_STATUS_IGNORE) status = &own;
  const int result = PMPI_Sendrecv(from, send_count, send_type, destination, send_tag, into, count, type,
                                   source, tag, comm, status);
  AfterSend(from, send_count, send_type);
  if (result == MPI_SUCCESS) AfterReceive(into, type, source, comm, status);
  return result;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
