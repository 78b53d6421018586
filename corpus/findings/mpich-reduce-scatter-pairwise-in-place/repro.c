/* MPI_Reduce_scatter aborts for MPI_INT with two ranks (in_place, reduce_scatter, uneven) under MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=pairwise.
 * ranks: 2
 * env: MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=pairwise
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *buffer = malloc(8);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i <= 4; i += 4) memcpy(buffer + i, &(int){(i + 37 * rank) % 101 - 50}, 4);
  if (rank == 1) fputs("expected MPI_Reduce_scatter to return\n", stderr);
  MPI_Reduce_scatter(MPI_IN_PLACE, buffer, (int[]){0, 2}, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
