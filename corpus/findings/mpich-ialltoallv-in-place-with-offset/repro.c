/* MPI_Wait crashes with MPI_BOTTOM (alltoallv, in_place, style=nonblocking).
 * ranks: 2
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *buffer = malloc(2);
  MPI_Aint address = -1;
  MPI_Datatype absolute, absolute_2;
  int counts[2], places[2];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 2; i++) buffer[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  MPI_Get_address(buffer, &address);
  MPI_Type_create_hindexed(1, (int[]){1}, &address, MPI_CHAR, &absolute);
  MPI_Type_create_resized(absolute, address, 1, &absolute_2);
  MPI_Type_commit(&absolute_2);
  memcpy(counts, (int[]){1, 1}, 2 * sizeof *counts);
  memcpy(places, (int[]){0, 1}, 2 * sizeof *places);
  MPI_Ialltoallv(MPI_IN_PLACE, NULL, NULL, MPI_CHAR, MPI_BOTTOM, counts, places, absolute_2, MPI_COMM_WORLD,
      &requests[0]);
  if (rank == 0) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&absolute);
  MPI_Type_free(&absolute_2);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
