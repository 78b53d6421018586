/* A loop leaks memory with two ranks (intercomm).
 * ranks: 2
 * env:
 * seen on: MPICH 5.0.2
 */
#include <malloc.h>
#include <mpi.h>
#include <stdio.h>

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
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  long leak = 0;
  for (int window = 0; window < 4; window++) {
    long before = heap_bytes();
    for (int run = 0; run < 3000; run++) {
      MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &half);
      MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
      MPI_Intercomm_create(half, 0, bridge, 1 - rank, 0, &inter);
      MPI_Comm_free(&bridge);
      MPI_Comm_free(&half);
      MPI_Barrier(inter);
      MPI_Comm_free(&inter);
      MPI_Barrier(MPI_COMM_WORLD);
    }
    long growth = (heap_bytes() - before) / 3000;
    if (window == 0 || growth < leak) leak = growth;
  }
  if (leak >= 8)
    wrong = 1, fprintf(stderr, "each run takes %ld more bytes of heap, expected none\n", leak);
  MPI_Finalize();
  return wrong;
}
