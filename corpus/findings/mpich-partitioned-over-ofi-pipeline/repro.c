/* MPI_Wait crashes with two ranks and more than 4 KiB (burst, send=partitioned) over tcp:ofi under MPIR_CVAR_CH4_OFI_AM_LONG_FORCE_PIPELINE=1.
 * ranks: 2
 * env: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp FI_TCP_IFACE=lo MPIR_CVAR_CH4_OFI_AM_LONG_FORCE_PIPELINE=1
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(32768);
    for (long i = 0; i < 32768; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
    MPI_Psend_init(source, 1, 16384, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Psend_init(source + 16384, 1, 16384, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
    for (long i = 0; i < 32768; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Start(&requests[0]);
    MPI_Start(&requests[1]);
    MPI_Pready(0, requests[0]);
    MPI_Pready(0, requests[1]);
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Wait(&requests[1], &statuses[1]);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    free(source);
  } else {
    target = malloc(32768);
    memset(target, 0xfe, 32768);
    MPI_Precv_init(target, 1, 16384, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Precv_init(target + 16384, 1, 16384, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
    memset(target, 0xfe, 32768);
    MPI_Start(&requests[0]);
    MPI_Start(&requests[1]);
    fputs("expected MPI_Wait to return\n", stderr);
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Wait(&requests[1], &statuses[1]);
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
