/* MPI_Reduce_scatter gives wrong data for MPI_INT with three ranks (reduce_scatter) under MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=noncommutative.
 * ranks: 3
 * env: MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=noncommutative
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xd9, 0xff, 0xff, 0xff};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(12), *target = malloc(4);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i <= 8; i += 4) memcpy(source + i, &(int){(i + 37 * rank) % 101 - 50}, 4);
  memset(target, 0xfe, 4);
  MPI_Reduce_scatter(source, target, (int[]){1, 1, 1}, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  if (rank == 0) {
    for (long i = 0; i < 4; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
