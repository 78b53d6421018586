/* MPI_Wait hangs for resized(contiguous(MPI_CHAR)) with types of different sizes at the two ends and an empty type (scatter, style=nonblocking).
 * ranks: 2
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = malloc(0);
  MPI_Datatype contiguous, resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) source = malloc(0);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 0, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) MPI_Iscatter(source, 0, MPI_CHAR, target, 1, resized, 0, MPI_COMM_WORLD, &requests[0]);
  else {
    MPI_Iscatter(NULL, 0, MPI_CHAR, target, 1, resized, 0, MPI_COMM_WORLD, &requests[0]);
    fputs("expected MPI_Wait to return\n", stderr);
  }
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  if (rank == 0) free(source), free(target);
  else free(target);
  MPI_Finalize();
  return wrong;
}
