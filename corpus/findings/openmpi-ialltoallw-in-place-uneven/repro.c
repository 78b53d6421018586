/* MPI_Wait hangs with two ranks (alltoallw, in_place, style=nonblocking, uneven).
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
  unsigned char *buffer = NULL;
  int counts[2], places[2];
  MPI_Datatype types[2];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  buffer = malloc(16 - 16 * rank);
  if (rank == 0) {
    for (long i = 0; i < 16; i++) buffer[i] = i % 113 + (i % 3 ? 1 : 129);
  }
  memcpy(counts, (int[]){1 - rank, 0}, 2 * sizeof *counts);
  memcpy(places, (int[]){0, 16 - 16 * rank}, 2 * sizeof *places);
  memcpy(types, (MPI_Datatype[]){MPI_CHAR, MPI_CHAR}, 2 * sizeof *types);
  MPI_Ialltoallw(MPI_IN_PLACE, NULL, NULL, NULL, buffer, counts, places, types, MPI_COMM_WORLD, &requests[0]);
  if (rank == 0) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
