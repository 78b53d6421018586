/* MPI_Igather crashes with MPI_BOTTOM (gather, style=nonblocking) under MPIR_CVAR_IGATHER_INTRA_ALGORITHM=tsp_tree.
 * ranks: 3
 * env: MPIR_CVAR_IGATHER_INTRA_ALGORITHM=tsp_tree
 * seen on: MPICH 5.0.2
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Aint address = -1;
  MPI_Datatype absolute;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  source = malloc(1);
  if (rank == 0) target = malloc(3);
  for (long i = 0; i < 1; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  if (rank == 0) memset(target, 0xfe, 3);
  MPI_Get_address(source, &address);
  MPI_Type_create_hindexed(1, (int[]){1}, &address, MPI_CHAR, &absolute);
  MPI_Type_commit(&absolute);
  if (rank == 0) MPI_Igather(MPI_BOTTOM, 1, absolute, target, 1, MPI_CHAR, 0, MPI_COMM_WORLD, &requests[0]);
  else if (rank == 1) fputs("expected MPI_Igather to return\n", stderr);
  if (rank != 0) MPI_Igather(MPI_BOTTOM, 1, absolute, NULL, 1, MPI_CHAR, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&absolute);
  if (rank == 0) free(source), free(target);
  else free(source);
  MPI_Finalize();
  return wrong;
}
