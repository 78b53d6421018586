/* MPI_Wait hangs with types of different sizes at the two ends and an empty type (allgatherv, intercomm, style=nonblocking).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter;
  unsigned char *source = malloc(0), *target = malloc(0);
  MPI_Aint address = -1;
  MPI_Datatype absolute, absolute_2;
  int counts[1], places[1];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
  MPI_Intercomm_create(half, 0, bridge, 1 - rank, 0, &inter);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  MPI_Get_address(target, &address);
  MPI_Type_create_hindexed(1, (int[]){0}, &address, MPI_CHAR, &absolute);
  MPI_Type_create_resized(absolute, address, 0, &absolute_2);
  MPI_Type_commit(&absolute_2);
  memcpy(counts, (int[]){1}, 1 * sizeof *counts);
  memcpy(places, (int[]){0}, 1 * sizeof *places);
  MPI_Iallgatherv(source, 0, MPI_CHAR, MPI_BOTTOM, counts, places, absolute_2, inter, &requests[0]);
  if (rank == 0) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&absolute);
  MPI_Type_free(&absolute_2);
  MPI_Comm_free(&inter);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
