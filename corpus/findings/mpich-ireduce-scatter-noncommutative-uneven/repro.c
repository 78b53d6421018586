/* MPI_Ireduce_scatter writes outside a buffer for MPI_INT with two ranks (reduce_scatter, style=nonblocking, uneven) under MPIR_CVAR_IREDUCE_SCATTER_INTRA_ALGORITHM=sched_noncommutative.
 * ranks: 2
 * env: MPIR_CVAR_IREDUCE_SCATTER_INTRA_ALGORITHM=sched_noncommutative
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(16), *target = NULL;
  int counts[2];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) target = malloc(12);
  else target = (unsigned char *)malloc(4 + 128) + 64;
  for (long i = 0; i <= 12; i += 4) memcpy(source + i, &(int){(i + 37 * rank) % 101 - 50}, 4);
  if (rank == 0) memset(target, 0xfe, 12);
  else memset(target - 64, 0xfe, 4 + 128);
  memcpy(counts, (int[]){3, 1}, 2 * sizeof *counts);
  MPI_Ireduce_scatter(source, target, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  if (rank == 0) free(source), free(target);
  else {
    for (long i = -64; i < 4 + 64; i++)
      if ((i < 0 || i >= 4) && target[i] != 0xfe)
        wrong = 1, fprintf(stderr, "target[%ld], outside the buffer, is %#x, expected 0xfe\n", i, target[i]);
    free(source), free(target - 64);
  }
  MPI_Finalize();
  return wrong;
}
