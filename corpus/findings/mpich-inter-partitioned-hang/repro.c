/* MPI_Wait hangs with two ranks (intercomm, send=partitioned, after:comm.omit, after:comm_split).
 * ranks: 2
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm comm, half, bridge, inter;
  unsigned char *source = NULL, *target = NULL;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comm);
    MPI_Barrier(comm);
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &half);
    MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
    MPI_Intercomm_create(half, 0, bridge, 1, 0, &inter);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    source = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = (i + 205) % 113 + ((i + 205) % 3 ? 1 : 129);
    MPI_Psend_init(source, 1, 1, MPI_CHAR, 0, 1, inter, MPI_INFO_NULL, &requests[0]);
    for (long i = 0; i < 1; i++) source[i] = (i + 5) % 113 + ((i + 5) % 3 ? 1 : 129);
    MPI_Start(&requests[0]);
    MPI_Pready(0, requests[0]);
    fputs("expected MPI_Wait to return\n", stderr);
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Request_free(&requests[0]);
    MPI_Comm_free(&inter);
    MPI_Comm_free(&comm);
    free(source);
  } else {
    MPI_Comm_split(MPI_COMM_WORLD, MPI_UNDEFINED, 0, &comm);
    MPI_Comm_split(MPI_COMM_WORLD, 1, 0, &half);
    MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
    MPI_Intercomm_create(half, 0, bridge, 0, 0, &inter);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Precv_init(target, 1, 1, MPI_CHAR, 0, 1, inter, MPI_INFO_NULL, &requests[0]);
    memset(target, 0xfe, 1);
    MPI_Start(&requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Request_free(&requests[0]);
    MPI_Comm_free(&inter);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
