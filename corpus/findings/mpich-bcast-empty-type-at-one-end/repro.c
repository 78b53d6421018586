/* MPI_Bcast hangs for resized(contiguous(MPI_CHAR)) with types of different sizes at the two ends and an empty type (bcast, root).
 * ranks: 2
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *target = NULL, *source = NULL;
  MPI_Datatype contiguous, resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    target = malloc(0);
    MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
    MPI_Type_create_resized(contiguous, 0, 0, &resized);
    MPI_Type_commit(&resized);
    fputs("expected MPI_Bcast to return\n", stderr);
    MPI_Bcast(target, 1, resized, 1, MPI_COMM_WORLD);
    MPI_Type_free(&resized);
    MPI_Type_free(&contiguous);
    free(target);
  } else {
    source = malloc(0);
    MPI_Bcast(source, 0, MPI_CHAR, 1, MPI_COMM_WORLD);
    free(source);
  }
  MPI_Finalize();
  return wrong;
}
