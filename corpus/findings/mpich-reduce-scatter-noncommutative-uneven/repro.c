/* MPI_Reduce_scatter writes outside a buffer for MPI_INT with two ranks (reduce_scatter, uneven) under MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=noncommutative.
 * ranks: 2
 * env: MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=noncommutative
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(16);
    target = malloc(12);
    for (long i = 0; i <= 12; i += 4) memcpy(source + i, &(int){i % 101 - 50}, 4);
    memset(target, 0xfe, 12);
    MPI_Reduce_scatter(source, target, (int[]){3, 1}, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    free(source), free(target);
  } else {
    source = malloc(16);
    target = (unsigned char *)malloc(4 + 128) + 64;
    for (long i = 0; i <= 12; i += 4) memcpy(source + i, &(int){(i + 37) % 101 - 50}, 4);
    memset(target - 64, 0xfe, 4 + 128);
    MPI_Reduce_scatter(source, target, (int[]){3, 1}, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    for (long i = -64; i < 4 + 64; i++)
      if ((i < 0 || i >= 4) && target[i] != 0xfe)
        wrong = 1, fprintf(stderr, "target[%ld], outside the buffer, is %#x, expected 0xfe\n", i, target[i]);
    free(source), free(target - 64);
  }
  MPI_Finalize();
  return wrong;
}
