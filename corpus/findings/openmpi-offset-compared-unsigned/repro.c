/* MPI_Reduce_local gives wrong data for MPI_OFFSET with two ranks (op=max, reduce_local).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static const int expected[] = {0x26, 0x27, 0xa8, 0x29, 0x2a, 0xab, 0x2c, 0x2d};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(8), *buffer = malloc(8);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 8; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  for (long i = 0; i < 8; i++) buffer[i] = (i + 37 * rank + 37) % 113 + ((i + 37 * rank + 37) % 3 ? 1 : 129);
  MPI_Reduce_local(source, buffer, 1, MPI_OFFSET, MPI_MAX);
  if (rank == 1) {
    for (long i = 0; i < 8; i++)
      if (buffer[i] != expected[i])
        wrong = 1, fprintf(stderr, "buffer[%ld] is %#x, expected %#x\n", i, buffer[i], expected[i]);
  }
  free(source), free(buffer);
  MPI_Finalize();
  return wrong;
}
