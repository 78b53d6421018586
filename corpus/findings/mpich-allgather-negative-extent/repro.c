/* MPI_Allgather crashes for resized(MPI_CHAR) with a negative extent (allgather).
 * ranks: 3
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(1), *target = malloc(3);
  MPI_Datatype resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 1; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 3);
  MPI_Type_create_resized(MPI_CHAR, 0, -1, &resized);
  MPI_Type_commit(&resized);
  if (rank == 1) fputs("expected MPI_Allgather to return\n", stderr);
  MPI_Allgather(source, 1, MPI_CHAR, target + 2, 1, resized, MPI_COMM_WORLD);
  MPI_Type_free(&resized);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
