/* MPI_Wait hangs with types of different sizes at the two ends and an empty type (gather, style=nonblocking).
 * ranks: 2
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Aint address = -1;
  MPI_Datatype absolute, absolute_2;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(0);
    target = malloc(0);
    MPI_Get_address(target, &address);
    MPI_Type_create_hindexed(1, (int[]){0}, &address, MPI_CHAR, &absolute);
    MPI_Type_create_resized(absolute, address, 0, &absolute_2);
    MPI_Type_commit(&absolute_2);
    MPI_Igather(source, 0, MPI_CHAR, MPI_BOTTOM, 1, absolute_2, 0, MPI_COMM_WORLD, &requests[0]);
    fputs("expected MPI_Wait to return\n", stderr);
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Type_free(&absolute);
    MPI_Type_free(&absolute_2);
    free(source), free(target);
  } else {
    source = malloc(0);
    MPI_Igather(source, 0, MPI_CHAR, NULL, 0, MPI_CHAR, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    free(source);
  }
  MPI_Finalize();
  return wrong;
}
