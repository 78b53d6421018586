/* MPI_Recv crashes for resized(MPI_CHAR) with MPI_BOTTOM over tcp:ucx.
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
  MPI_Datatype resized, absolute;
  MPI_Aint addresses[1];
  MPI_Status status;
  memset(addresses, 0x5a, sizeof addresses);
  memset(&status, 0x5a, sizeof status);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(0);
    MPI_Send(source, 0, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    free(source);
  } else {
    MPI_Type_create_resized(MPI_CHAR, 0, 2, &resized);
    target = malloc(0);
    MPI_Get_address(target, &addresses[0]);
    MPI_Type_create_hindexed_block(1, 0, addresses, resized, &absolute);
    MPI_Type_commit(&absolute);
    fputs("expected MPI_Recv to return\n", stderr);
    MPI_Recv(MPI_BOTTOM, 1, absolute, 0, 0, MPI_COMM_WORLD, &status);
    MPI_Type_free(&absolute);
    MPI_Type_free(&resized);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
