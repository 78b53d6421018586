/* A loop leaks memory (alltoallw, style=nonblocking).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));
static long heap_bytes(void) {
  if (__sanitizer_get_current_allocated_bytes) return __sanitizer_get_current_allocated_bytes();
#if __GLIBC_PREREQ(2, 33)
  struct mallinfo2 heap = mallinfo2();
#else
  struct mallinfo heap = mallinfo();
#endif
  return heap.uordblks + heap.hblkhd;
}

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype contiguous, types[1], types_2[1];
  int counts[1], places[1], counts_2[1], places_2[1];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  long leak = 0;
  for (int window = 0; window < 4; window++) {
    long before = heap_bytes();
    for (int run = 0; run < 3000; run++) {
      source = malloc(1);
      target = malloc(1);
      for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
      memset(target, 0xfe, 1);
      MPI_Type_contiguous(1, MPI_CHAR, &contiguous);
      MPI_Type_commit(&contiguous);
      memcpy(counts, (int[]){1}, 1 * sizeof *counts);
      memcpy(places, (int[]){0}, 1 * sizeof *places);
      memcpy(types, (MPI_Datatype[]){contiguous}, 1 * sizeof *types);
      memcpy(counts_2, (int[]){1}, 1 * sizeof *counts_2);
      memcpy(places_2, (int[]){0}, 1 * sizeof *places_2);
      memcpy(types_2, (MPI_Datatype[]){MPI_CHAR}, 1 * sizeof *types_2);
      MPI_Ialltoallw(source, counts, places, types, target, counts_2, places_2, types_2, MPI_COMM_WORLD, &requests[0]);
      MPI_Wait(&requests[0], &statuses[0]);
      MPI_Type_free(&contiguous);
      free(source), free(target);
    }
    long growth = (heap_bytes() - before) / 3000;
    if (window == 0 || growth < leak) leak = growth;
  }
  if (leak >= 8)
    wrong = 1, fprintf(stderr, "each run takes %ld more bytes of heap, expected none\n", leak);
  MPI_Finalize();
  return wrong;
}
