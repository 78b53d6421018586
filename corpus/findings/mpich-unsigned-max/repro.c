/* MPI_Reduce_local gives wrong data for MPI_UNSIGNED_CHAR (op=max, reduce_local).
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static const int expected[] = {0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(1), *buffer = malloc(1);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 0; i < 1; i++) buffer[i] = (i + 37) % 113 + ((i + 37) % 3 ? 1 : 129);
  MPI_Reduce_local(source, buffer, 1, MPI_UNSIGNED_CHAR, MPI_MAX);
  for (long i = 0; i < 1; i++)
    if (buffer[i] != expected[i])
      wrong = 1, fprintf(stderr, "buffer[%ld] is %#x, expected %#x\n", i, buffer[i], expected[i]);
  free(source), free(buffer);
  MPI_Finalize();
  return wrong;
}
