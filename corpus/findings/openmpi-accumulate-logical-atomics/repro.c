/* MPI_Accumulate gives wrong data for MPI_INT with two ranks (accumulate, distance, op=lxor).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x00, 0x00, 0x00, 0x00};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(4), *buffer = malloc(4);
  MPI_Win window;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(int){(i + 37 * rank) % 101 % 2}, 4);
  for (long i = 0; i <= 0; i += 1) memcpy(buffer + i, &(int){(i + 37 * rank + 17) % 101 % 2}, 4);
  MPI_Win_create(buffer, 4, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Accumulate(source, 1, MPI_INT, 1 - rank, 0, 1, MPI_INT, MPI_LXOR, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  if (rank == 0) {
    for (long i = 0; i < 4; i++)
      if (buffer[i] != expected[i])
        wrong = 1, fprintf(stderr, "buffer[%ld] is %#x, expected %#x\n", i, buffer[i], expected[i]);
  }
  free(source), free(buffer);
  MPI_Finalize();
  return wrong;
}
