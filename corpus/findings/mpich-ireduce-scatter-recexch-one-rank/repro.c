/* MPI_Reduce_scatter_init crashes for MPI_INT (reduce_scatter, style=persistent) under MPIR_CVAR_IREDUCE_SCATTER_INTRA_ALGORITHM=tsp_recexch.
 * ranks: 1
 * env: MPIR_CVAR_IREDUCE_SCATTER_INTRA_ALGORITHM=tsp_recexch
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(4), *target = malloc(4);
  int counts[1];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(int){(i + 200) % 101 - 50}, 4);
  memset(target, 0xfe, 4);
  memcpy(counts, (int[]){1}, 1 * sizeof *counts);
  fputs("expected MPI_Reduce_scatter_init to return\n", stderr);
  MPI_Reduce_scatter_init(source, target, counts, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(int){i % 101 - 50}, 4);
  memset(target, 0xfe, 4);
  MPI_Start(&requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Request_free(&requests[0]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
