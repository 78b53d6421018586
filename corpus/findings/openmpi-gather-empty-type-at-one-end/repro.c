/* MPI_Gather hangs for resized(contiguous(MPI_CHAR)) with layouts that differ between ranks and types of different sizes at the two ends (gather).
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
    MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
    MPI_Type_create_resized(contiguous, 0, 0, &resized);
    MPI_Type_commit(&resized);
    fputs("expected MPI_Gather to return\n", stderr);
    MPI_Gather(source, 1, resized, target, 0, MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Type_free(&resized);
    MPI_Type_free(&contiguous);
    free(source), free(target);
  } else {
    source = malloc(0);
    MPI_Gather(source, 0, MPI_CHAR, NULL, 0, MPI_CHAR, 0, MPI_COMM_WORLD);
    free(source);
  }
  MPI_Finalize();
  return wrong;
}
