/* MPI_Wait crashes for vector(MPI_CHAR) with a negative stride (alltoallv, in_place, style=nonblocking) under MPIR_CVAR_IALLTOALLV_INTRA_ALGORITHM=tsp_inplace.
 * ranks: 2
 * env: MPIR_CVAR_IALLTOALLV_INTRA_ALGORITHM=tsp_inplace
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *buffer = malloc(4);
  MPI_Datatype vector;
  int counts[2], places[2];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 4; i++) buffer[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  MPI_Type_vector(2, 1, -1, MPI_CHAR, &vector);
  MPI_Type_commit(&vector);
  memcpy(counts, (int[]){1, 1}, 2 * sizeof *counts);
  memcpy(places, (int[]){0, 1}, 2 * sizeof *places);
  MPI_Ialltoallv(MPI_IN_PLACE, NULL, NULL, MPI_CHAR, buffer + 1, counts, places, vector, MPI_COMM_WORLD, &requests[0]);
  if (rank == 0) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&vector);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
