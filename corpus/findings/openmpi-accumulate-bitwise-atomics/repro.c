/* MPI_Accumulate gives wrong data for MPI_LONG_LONG with two ranks (accumulate, distance, op=band).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static const int expected[] = {0x02, 0x03, 0x00, 0x01, 0x02, 0x03, 0x08, 0x09};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(8), *buffer = malloc(8);
  MPI_Win window;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 8; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  for (long i = 0; i < 8; i++) buffer[i] = (i + 37 * rank + 17) % 113 + ((i + 37 * rank + 17) % 3 ? 1 : 129);
  MPI_Win_create(buffer, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Accumulate(source, 1, MPI_LONG_LONG, 1 - rank, 0, 1, MPI_LONG_LONG, MPI_BAND, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  if (rank == 0) {
    for (long i = 0; i < 8; i++)
      if (buffer[i] != expected[i])
        wrong = 1, fprintf(stderr, "buffer[%ld] is %#x, expected %#x\n", i, buffer[i], expected[i]);
  }
  free(source), free(buffer);
  MPI_Finalize();
  return wrong;
}
