/* MPI_Recv returns an error for resized(MPI_C_LONG_DOUBLE_COMPLEX) with two ranks and more than 4 KiB over shm:ucx under MPIR_CVAR_UCX_DT_RECV=1.
 * ranks: 2
 * env: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ucx UCX_TLS=self,sm MPIR_CVAR_UCX_DT_RECV=1
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype resized;
  MPI_Status status;
  memset(&status, 0x5a, sizeof status);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (rank == 0) {
    source = malloc(8256);
    for (long i = 0; i < 8256; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    for (long i = 0; i <= 8240; i += 16) memcpy(source + i, &(long double){(i % 251 - 100) / 7.0L}, 10);
    MPI_Send(source, 258, MPI_C_LONG_DOUBLE_COMPLEX, 1, 0, MPI_COMM_WORLD);
    free(source);
  } else {
    MPI_Type_create_resized(MPI_C_LONG_DOUBLE_COMPLEX, 0, 64, &resized);
    MPI_Type_commit(&resized);
    target = malloc(16480);
    memset(target, 0xfe, 16480);
    if (MPI_Recv(target, 258, resized, 0, 0, MPI_COMM_WORLD, &status) != MPI_SUCCESS)
      fputs("MPI_Recv returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Type_free(&resized);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
