/* MPI_Bcast hangs with types of different sizes at the two ends and an empty type (bcast).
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
  MPI_Aint address = -1;
  MPI_Datatype absolute;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(0);
    MPI_Bcast(source, 0, MPI_CHAR, 0, MPI_COMM_WORLD);
    free(source);
  } else {
    target = malloc(0);
    MPI_Get_address(target, &address);
    MPI_Type_create_hindexed(1, (int[]){0}, &address, MPI_CHAR, &absolute);
    MPI_Type_commit(&absolute);
    fputs("expected MPI_Bcast to return\n", stderr);
    MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, MPI_COMM_WORLD);
    MPI_Type_free(&absolute);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
