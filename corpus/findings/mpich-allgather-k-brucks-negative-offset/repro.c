/* MPI_Allgather crashes for indexed_block(MPI_CHAR) with two ranks and a negative displacement (allgather) under MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM=k_brucks.
 * ranks: 2
 * env: MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM=k_brucks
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
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 1; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Type_create_indexed_block(1, 1, (int[]){-1}, MPI_CHAR, &indexed_block);
  MPI_Type_commit(&indexed_block);
  if (rank == 1) fputs("expected MPI_Allgather to return\n", stderr);
  MPI_Allgather(source, 1, MPI_CHAR, target + 1, 1, indexed_block, MPI_COMM_WORLD);
  MPI_Type_free(&indexed_block);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
