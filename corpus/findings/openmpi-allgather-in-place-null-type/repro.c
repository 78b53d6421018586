/* MPI_Allgather crashes with three ranks (allgather, ignored=junk, in_place).
 * ranks: 3
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *buffer = malloc(3);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 3; i++) buffer[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  if (rank == 0) fputs("expected MPI_Allgather to return\n", stderr);
  MPI_Allgather(MPI_IN_PLACE, -1, (MPI_Datatype)0, buffer, 1, MPI_CHAR, MPI_COMM_WORLD);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
