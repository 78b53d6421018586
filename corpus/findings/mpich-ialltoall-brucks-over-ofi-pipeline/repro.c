/* MPI_Wait returns an error for MPI_INT with four ranks and more than 256 bytes (alltoall, style=nonblocking) over tcp:ofi under 3 settings.
 * ranks: 4
 * env: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp FI_TCP_IFACE=lo MPIR_CVAR_CH4_OFI_EAGER_THRESHOLD=707 MPIR_CVAR_CH4_OFI_PIPELINE_CHUNK_SZ=3615 MPIR_CVAR_IALLTOALL_INTRA_ALGORITHM=sched_brucks
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(7360), *target = malloc(7360);
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 7360; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 7360);
  MPI_Ialltoall(source, 460, MPI_INT, target, 460, MPI_INT, MPI_COMM_WORLD, &requests[0]);
  if (rank == 0) {
    if (MPI_Wait(&requests[0], &statuses[0]) != MPI_SUCCESS)
      fputs("MPI_Wait returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  } else MPI_Wait(&requests[0], &statuses[0]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
