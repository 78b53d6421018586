/* MPI_Allgather hangs for resized(contiguous(MPI_CHAR)) with layouts that differ between ranks and types of different sizes at the two ends (allgather).
 * ranks: 2
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(0), *target = malloc(0);
  MPI_Datatype contiguous, resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 0, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) {
    fputs("expected MPI_Allgather to return\n", stderr);
    MPI_Allgather(source, 1, resized, target, 1, resized, MPI_COMM_WORLD);
  } else MPI_Allgather(source, 1, resized, target, 0, MPI_CHAR, MPI_COMM_WORLD);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
