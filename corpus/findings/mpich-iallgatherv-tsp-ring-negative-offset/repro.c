/* MPI_Wait crashes for indexed_block(MPI_CHAR) with two ranks and a negative displacement (allgatherv, style=nonblocking) under MPIR_CVAR_IALLGATHERV_INTRA_ALGORITHM=tsp_ring.
 * ranks: 2
 * env: MPIR_CVAR_IALLGATHERV_INTRA_ALGORITHM=tsp_ring
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(1), *target = malloc(2);
  MPI_Datatype indexed_block;
  int counts[2], places[2];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 1; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Type_create_indexed_block(1, 1, (int[]){-1}, MPI_CHAR, &indexed_block);
  MPI_Type_commit(&indexed_block);
  memcpy(counts, (int[]){1, 1}, 2 * sizeof *counts);
  memcpy(places, (int[]){0, 1}, 2 * sizeof *places);
  MPI_Iallgatherv(source, 1, MPI_CHAR, target + 1, counts, places, indexed_block, MPI_COMM_WORLD, &requests[0]);
  if (rank == 0) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&indexed_block);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
