/* MPI_Scatter hangs for resized(contiguous(MPI_CHAR)) with layouts that differ between ranks and types of different sizes at the two ends (scatter).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype contiguous, resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(0);
    target = malloc(0);
    MPI_Scatter(source, 0, MPI_CHAR, target, 0, MPI_CHAR, 0, MPI_COMM_WORLD);
    free(source), free(target);
  } else {
    target = malloc(0);
    MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
    MPI_Type_create_resized(contiguous, 0, 0, &resized);
    MPI_Type_commit(&resized);
    fputs("expected MPI_Scatter to return\n", stderr);
    MPI_Scatter(NULL, 0, MPI_CHAR, target, 1, resized, 0, MPI_COMM_WORLD);
    MPI_Type_free(&resized);
    MPI_Type_free(&contiguous);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
