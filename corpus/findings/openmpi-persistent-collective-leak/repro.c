/* A loop leaks memory with two ranks (style=persistent).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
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
  int wrong = 0;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  long leak = 0;
  for (int window = 0; window < 4; window++) {
    long before = heap_bytes();
    for (int run = 0; run < 3000; run++) {
      MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
      MPI_Start(&requests[0]);
      MPI_Wait(&requests[0], &statuses[0]);
      MPI_Request_free(&requests[0]);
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
