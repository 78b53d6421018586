/* MPI_Bcast aborts with two ranks (bcast) over shm:ucx under MPIR_CVAR_BCAST_INTRA_ALGORITHM=osu_pairwise.
 * ranks: 2
 * env: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ucx UCX_TLS=self,sm MPIR_CVAR_BCAST_INTRA_ALGORITHM=osu_pairwise
 * seen on: MVAPICH 4.1 */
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
    source = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    fputs("expected MPI_Bcast to return\n", stderr);
    MPI_Bcast(source, 1, MPI_CHAR, 0, MPI_COMM_WORLD);
    free(source);
  } else {
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Bcast(target, 1, MPI_CHAR, 0, MPI_COMM_WORLD);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
