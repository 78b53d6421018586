/* MPI_Recv hangs with two ranks (burst, send=nonblocking, tags=falling) over tcp:ofi.
 * ranks: 2
 * env: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp FI_TCP_IFACE=lo
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Request requests[66];
  MPI_Status statuses[66], received[66];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(66);
    for (long i = 0; i < 66; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    for (int k = 0; k < 66; k++) MPI_Isend(source + k, 1, MPI_CHAR, 1, k, MPI_COMM_WORLD, &requests[k]);
    for (int k = 0; k < 66; k++) MPI_Wait(&requests[k], &statuses[k]);
    free(source);
  } else {
    target = malloc(66);
    memset(target, 0xfe, 66);
    fputs("expected MPI_Recv to return\n", stderr);
    for (int k = 0; k < 66; k++) MPI_Recv(target + k, 1, MPI_CHAR, 0, 65 - k, MPI_COMM_WORLD, &received[k]);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
