/* MPI_Reduce_init aborts for MPI_INT (reduce, style=persistent) under MPIR_CVAR_IREDUCE_INTRA_ALGORITHM=tsp_tree.
 * ranks: 1
 * env: MPIR_CVAR_IREDUCE_INTRA_ALGORITHM=tsp_tree
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(4), *target = malloc(4);
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(int){(i + 200) % 101 - 50}, 4);
  memset(target, 0xfe, 4);
  fputs("expected MPI_Reduce_init to return\n", stderr);
  MPI_Reduce_init(source, target, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(int){i % 101 - 50}, 4);
  memset(target, 0xfe, 4);
  MPI_Start(&requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Request_free(&requests[0]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
