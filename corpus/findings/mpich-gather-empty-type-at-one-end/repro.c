/* MPI_Gather hangs for resized(contiguous(MPI_CHAR)) with types of different sizes at the two ends and an empty type (gather).
 * ranks: 2
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(0), *target = NULL;
  MPI_Datatype contiguous, resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) target = malloc(0);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 0, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) {
    fputs("expected MPI_Gather to return\n", stderr);
    MPI_Gather(source, 0, MPI_CHAR, target, 1, resized, 0, MPI_COMM_WORLD);
  } else MPI_Gather(source, 0, MPI_CHAR, NULL, 1, resized, 0, MPI_COMM_WORLD);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  if (rank == 0) free(source), free(target);
  else free(source);
  MPI_Finalize();
  return wrong;
}
