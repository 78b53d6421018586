/* MPI_Recv hangs with two ranks (any_source, burst) over tcp:ucx.
 * ranks: 2
 * env: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ucx UCX_TLS=self,tcp UCX_NET_DEVICES=lo
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Status received[2];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(2);
    for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Send(source, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    MPI_Send(source + 1, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    free(source);
  } else {
    target = malloc(2);
    memset(target, 0xfe, 2);
    MPI_Recv(target, 1, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &received[0]);
    fputs("expected MPI_Recv to return\n", stderr);
    MPI_Recv(target + 1, 1, MPI_CHAR, MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &received[1]);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
