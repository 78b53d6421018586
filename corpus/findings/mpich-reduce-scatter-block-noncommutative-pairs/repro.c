/* MPI_Reduce_scatter_block crashes for MPI_DOUBLE_INT with two ranks (op=maxloc, reduce_scatter_block) under MPIR_CVAR_REDUCE_SCATTER_BLOCK_INTRA_ALGORITHM=noncommutative.
 * ranks: 2
 * env: MPIR_CVAR_REDUCE_SCATTER_BLOCK_INTRA_ALGORITHM=noncommutative
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(124), *target = malloc(60);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 124; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  for (long i = 8; i <= 120; i += 16) memcpy(source + i, &(int){(i + 37 * rank) % 101 % 5 - 2}, 4);
  for (long i = 0; i <= 112; i += 16) memcpy(source + i, &(double){(i + 37 * rank) % 101 % 5 - 2}, 8);
  memset(target, 0xfe, 60);
  if (rank == 0) fputs("expected MPI_Reduce_scatter_block to return\n", stderr);
  MPI_Reduce_scatter_block(source, target, 4, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
