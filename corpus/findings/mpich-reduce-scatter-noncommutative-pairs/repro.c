/* MPI_Reduce_scatter gives wrong data for MPI_DOUBLE_INT with two ranks (op=maxloc, reduce_scatter) under MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=noncommutative.
 * ranks: 2
 * env: MPIR_CVAR_REDUCE_SCATTER_INTRA_ALGORITHM=noncommutative
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xf0, 0x3f, 0xff, 0xff, 0xff, 0xff};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(28), *target = malloc(12);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 28; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  for (long i = 8; i <= 24; i += 16) memcpy(source + i, &(int){(i + 37 * rank) % 101 % 5 - 2}, 4);
  for (long i = 0; i <= 16; i += 16) memcpy(source + i, &(double){(i + 37 * rank) % 101 % 5 - 2}, 8);
  memset(target, 0xfe, 12);
  MPI_Reduce_scatter(source, target, (int[]){1, 1}, MPI_DOUBLE_INT, MPI_MAXLOC, MPI_COMM_WORLD);
  if (rank == 1) {
    for (long i = 0; i < 12; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
