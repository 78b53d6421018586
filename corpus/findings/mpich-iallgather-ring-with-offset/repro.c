/* MPI_Iallgather crashes with MPI_BOTTOM (allgather, style=nonblocking) under MPIR_CVAR_IALLGATHER_INTRA_ALGORITHM=tsp_ring.
 * ranks: 1
 * env: MPIR_CVAR_IALLGATHER_INTRA_ALGORITHM=tsp_ring
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(1), *target = malloc(1);
  MPI_Aint address = -1;
  MPI_Datatype absolute, absolute_2;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Get_address(target, &address);
  MPI_Type_create_hindexed(1, (int[]){1}, &address, MPI_CHAR, &absolute);
  MPI_Type_create_resized(absolute, address, 1, &absolute_2);
  MPI_Type_commit(&absolute_2);
  fputs("expected MPI_Iallgather to return\n", stderr);
  MPI_Iallgather(source, 1, MPI_CHAR, MPI_BOTTOM, 1, absolute_2, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&absolute);
  MPI_Type_free(&absolute_2);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
