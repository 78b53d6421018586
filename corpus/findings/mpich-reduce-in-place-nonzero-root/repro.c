/* MPI_Reduce crashes for MPI_DOUBLE with two ranks and more than 256 bytes (in_place, reduce, root).
 * ranks: 2
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *buffer = NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(2688);
    for (long i = 0; i <= 2680; i += 8) memcpy(source + i, &(double){i % 101 - 50}, 8);
    MPI_Reduce(source, NULL, 336, MPI_DOUBLE, MPI_SUM, 1, MPI_COMM_WORLD);
    free(source);
  } else {
    buffer = malloc(2688);
    for (long i = 0; i <= 2680; i += 8) memcpy(buffer + i, &(double){(i + 37) % 101 - 50}, 8);
    fputs("expected MPI_Reduce to return\n", stderr);
    MPI_Reduce(MPI_IN_PLACE, buffer, 336, MPI_DOUBLE, MPI_SUM, 1, MPI_COMM_WORLD);
    free(buffer);
  }
  MPI_Finalize();
  return wrong;
}
