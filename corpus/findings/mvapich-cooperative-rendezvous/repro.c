/* MPI_Recv gives wrong data for MPI_CHAR with two ranks and a message shorter than the receive under MPIR_CVAR_CH4_IPC_CMA_P2P_THRESHOLD=770 and MPIR_CVAR_CH4_IPC_RNDV_PROTOCOL=coop.
 * ranks: 2
 * env: MPIR_CVAR_CH4_IPC_CMA_P2P_THRESHOLD=770 MPIR_CVAR_CH4_IPC_RNDV_PROTOCOL=coop
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x2f, 0x30, 0xb1, 0x32, 0x33, 0xb4, 0x35, 0x36, 0xb7, 0x38, 0x39, 0xba, 0x3b, 0x3c, 0xbd,
    0x3e};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Status status;
  memset(&status, 0x5a, sizeof status);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(792);
    for (long i = 0; i < 792; i++) source[i] = (i + 1) % 113 + ((i + 1) % 3 ? 1 : 129);
    MPI_Send(source, 792, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
    free(source);
  } else {
    target = malloc(844);
    memset(target, 0xfe, 844);
    MPI_Recv(target, 844, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &status);
    for (long i = 0; i < 16; i++)
      if (target[384 + i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 384 + i, target[384 + i], expected[i]);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
