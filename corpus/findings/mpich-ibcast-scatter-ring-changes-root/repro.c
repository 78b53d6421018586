/* MPI_Ibcast changes its input with two ranks (bcast, root, style=nonblocking) under MPIR_CVAR_IBCAST_INTRA_ALGORITHM=tsp_scatterv_ring_allgatherv.
 * ranks: 2
 * env: MPIR_CVAR_IBCAST_INTRA_ALGORITHM=tsp_scatterv_ring_allgatherv
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x26};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *target = NULL, *source = NULL;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Ibcast(target, 1, MPI_CHAR, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    free(target);
  } else {
    source = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = (i + 37) % 113 + ((i + 37) % 3 ? 1 : 129);
    MPI_Ibcast(source, 1, MPI_CHAR, 1, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    for (long i = 0; i < 1; i++)
      if (source[i] != expected[i])
        wrong = 1, fprintf(stderr, "source[%ld] is %#x, expected %#x\n", i, source[i], expected[i]);
    free(source);
  }
  MPI_Finalize();
  return wrong;
}
