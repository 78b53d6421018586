/* MPI_Wait hangs with MPI_BOTTOM (alltoallw, intercomm, style=nonblocking, uneven).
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
  unsigned char *source = NULL, *target = NULL;
  int counts[1], places[1], counts_2[1], places_2[1];
  MPI_Datatype types[1], absolute, types_2[1];
  MPI_Aint address = -1;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
  MPI_Intercomm_create(half, 0, bridge, 1 - rank, 0, &inter);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  source = malloc(3 * rank);
  target = malloc(3 - 3 * rank);
  if (rank == 0) memset(target, 0xfe, 3);
  else {
    for (long i = 0; i < 3; i++) source[i] = (i + 37) % 113 + ((i + 37) % 3 ? 1 : 129);
  }
  memcpy(counts, (int[]){3 * rank}, 1 * sizeof *counts);
  memcpy(places, (int[]){0}, 1 * sizeof *places);
  memcpy(types, (MPI_Datatype[]){MPI_CHAR}, 1 * sizeof *types);
  MPI_Get_address(target, &address);
  MPI_Type_create_hindexed(1, (int[]){3 - 3 * rank}, &address, MPI_CHAR, &absolute);
  MPI_Type_commit(&absolute);
  memcpy(counts_2, (int[]){1}, 1 * sizeof *counts_2);
  memcpy(places_2, (int[]){0}, 1 * sizeof *places_2);
  memcpy(types_2, (MPI_Datatype[]){absolute}, 1 * sizeof *types_2);
  MPI_Ialltoallw(source, counts, places, types, MPI_BOTTOM, counts_2, places_2, types_2, inter, &requests[0]);
  if (rank == 1) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&absolute);
  MPI_Comm_free(&inter);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
