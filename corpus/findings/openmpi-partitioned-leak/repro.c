/* A loop of messages leaks memory (burst, send=partitioned).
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
  MPI_Request requests[4];
  MPI_Status statuses[4];
  long leak = 0;
  for (int window = 0; window < 4; window++) {
    long before = heap_bytes();
    for (int run = 0; run < 3000; run++) {
      source = malloc(2);
      target = malloc(2);
      for (long i = 0; i < 2; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
      memset(target, 0xfe, 2);
      MPI_Precv_init(target, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
      MPI_Precv_init(target + 1, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
      MPI_Psend_init(source, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[2]);
      MPI_Psend_init(source + 1, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[3]);
      for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
      memset(target, 0xfe, 2);
      for (int k = 0; k < 4; k++) MPI_Start(&requests[k]);
      MPI_Pready(0, requests[2]);
      MPI_Pready(0, requests[3]);
      for (int k = 0; k < 4; k++) MPI_Wait(&requests[k], &statuses[k]);
      for (int k = 0; k < 4; k++) MPI_Request_free(&requests[k]);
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
