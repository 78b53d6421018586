/* MPI_Precv_init gives wrong data for MPI_DOUBLE with two ranks and more than 256 bytes (post=early, rounds, send=partitioned).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x0c, 0x8d, 0x0e, 0x0f, 0x90, 0x11, 0x12, 0x93, 0x14, 0x15, 0x96, 0x17, 0x18, 0x99, 0x1a,
    0x1b};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Request requests[1];
  int flag = -1;
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(4096);
    for (long i = 0; i < 4096; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
    MPI_Psend_init(source, 1, 512, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    for (int k = 0; k < 3; k++) {
      for (long i = 0; i < 4096; i++) source[i] = (i + 11 * k) % 113 + ((i + 11 * k) % 3 ? 1 : 129);
      MPI_Start(&requests[0]);
      for (int i = 0; i < 12; i++) {
        MPI_Request_get_status(requests[0], &flag, MPI_STATUS_IGNORE);
        MPI_Barrier(MPI_COMM_WORLD);
      }
      MPI_Pready(0, requests[0]);
      MPI_Wait(&requests[0], &statuses[0]);
    }
    MPI_Request_free(&requests[0]);
    free(source);
  } else {
    target = malloc(4096);
    memset(target, 0xfe, 4096);
    MPI_Precv_init(target, 1, 512, MPI_DOUBLE, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    for (int k = 0; k < 2; k++) {
      memset(target, 0xfe, 4096);
      MPI_Start(&requests[0]);
      for (int i = 0; i < 12; i++) {
        MPI_Parrived(requests[0], 0, &flag);
        MPI_Barrier(MPI_COMM_WORLD);
      }
      MPI_Wait(&requests[0], &statuses[0]);
    }
    for (long i = 0; i < 16; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
    memset(target, 0xfe, 4096);
    MPI_Start(&requests[0]);
    for (int i = 0; i < 12; i++) {
      MPI_Parrived(requests[0], 0, &flag);
      MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Request_free(&requests[0]);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
