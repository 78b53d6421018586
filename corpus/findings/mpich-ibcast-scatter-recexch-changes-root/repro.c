/* MPI_Bcast changes its input with two ranks (bcast, root) over tcp:ofi under MPIR_CVAR_BCAST_INTRA_ALGORITHM=nb and MPIR_CVAR_IBCAST_INTRA_ALGORITHM=tsp_scatterv_recexch_allgatherv.
 * ranks: 2
 * env: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp FI_TCP_IFACE=lo MPIR_CVAR_BCAST_INTRA_ALGORITHM=nb MPIR_CVAR_IBCAST_INTRA_ALGORITHM=tsp_scatterv_recexch_allgatherv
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
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Bcast(target, 1, MPI_CHAR, 1, MPI_COMM_WORLD);
    free(target);
  } else {
    source = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = (i + 37) % 113 + ((i + 37) % 3 ? 1 : 129);
    MPI_Bcast(source, 1, MPI_CHAR, 1, MPI_COMM_WORLD);
    for (long i = 0; i < 1; i++)
      if (source[i] != expected[i])
        wrong = 1, fprintf(stderr, "source[%ld] is %#x, expected %#x\n", i, source[i], expected[i]);
    free(source);
  }
  MPI_Finalize();
  return wrong;
}
