/* MPI_Allgather crashes for MPI_INT with two ranks and more than 4 KiB (allgather) under MPIR_CVAR_CH4_IPC_RNDV_PROTOCOL=rput.
 * ranks: 2
 * env: MPIR_CVAR_CH4_IPC_RNDV_PROTOCOL=rput
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(16384), *target = malloc(32768);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 16384; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 32768);
  if (rank == 0) fputs("expected MPI_Allgather to return\n", stderr);
  MPI_Allgather(source, 4096, MPI_INT, target, 4096, MPI_INT, MPI_COMM_WORLD);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
