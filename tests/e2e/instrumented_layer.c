/* A PMPI layer that is compiled with sanitizers and coverage, and so stands in for an instrumented library.
 * None of its faults changes a byte that mpifuzz compares. */
#include <limits.h>

#include "faults.h"

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */

static volatile int sink;

static int CombinerOf(MPI_Datatype type) {
  int integers, addresses, types, combiner;
  PMPI_Type_get_envelope(type, &integers, &addresses, &types, &combiner);
  return combiner;
}

__attribute__((noinline)) static void ReadPastEnd(const unsigned char* buffer, MPI_Datatype type) {
  sink = buffer[SpanOf(type).end];
}

__attribute__((noinline)) static void ReadFreed(void) {
  unsigned char* volatile block = calloc(1, 8);
  free(block);
  sink = block[0]; /* NOLINT(*unix.Malloc) */
}

__attribute__((noinline)) static void Overflow(int count) { sink = INT_MAX + count; }

/* As a library's polling does, this takes edges that no case decides. */
__attribute__((noinline)) static void Jitter(void) {
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
#define RUNG(n) \
  if (state >> 24 == (n)) sink = (n);
#define EIGHT(n) \
  RUNG(n) RUNG((n) + 1) RUNG((n) + 2) RUNG((n) + 3) RUNG((n) + 4) RUNG((n) + 5) RUNG((n) + 6) RUNG((n) + 7)
  EIGHT(0) EIGHT(8) EIGHT(16) EIGHT(24) EIGHT(32) EIGHT(40) EIGHT(48) EIGHT(56)
}

int MPI_Pack(const void* from, int count, MPI_Datatype type, void* to, int room, int* position,
             MPI_Comm comm) {
  if (Planted("jitter")) Jitter();
  if (Planted("over_read") && count == 1 && CombinerOf(type) == MPI_COMBINER_VECTOR) ReadPastEnd(from, type);
  if (Planted("use_after_free") && CombinerOf(type) == MPI_COMBINER_INDEXED) ReadFreed();
  if (Planted("overflow") && count > 1) Overflow(count);
  return PMPI_Pack(from, count, type, to, room, position, comm);
}

__attribute__((noinline)) static void ReadPastArray(const int* array, int count) { sink = array[count]; }

int MPI_Type_indexed(int count, const int lengths[], const int displacements[], MPI_Datatype old,
                     MPI_Datatype* made) {
  if (Planted("array_read") && count > 1) ReadPastArray(lengths, count);
  return PMPI_Type_indexed(count, lengths, displacements, old, made);
}

/* Each condition is rare, and only coverage tells that one more is met. */
int MPI_Type_vector(int count, int length, int stride, MPI_Datatype old, MPI_Datatype* made) {
  if (Planted("ladder") && old == MPI_UINT16_T) {
    sink = 1;
    if (length == 7) {
      sink = 2;
      if (count == 5) {
        sink = 3;
        if (stride == 3) ReadFreed();
      }
    }
  }
  return PMPI_Type_vector(count, length, stride, old, made);
}

int MPI_Type_commit(MPI_Datatype* type) {
  static void* volatile kept;
  if (Planted("leak") || (Planted("cache") && kept == NULL)) kept = malloc(4096);
  return PMPI_Type_commit(type);
}

/* No case calls this. */
int MPI_Type_get_name(MPI_Datatype type, char* name, int* length) {
  return PMPI_Type_get_name(type, name, length);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
