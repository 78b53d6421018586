/* MPI_Wait hangs with two ranks (comm_dup, free_comm, intercomm, receive=nonblocking).
 * ranks: 2
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter, comm;
  unsigned char *source = NULL, *target = NULL;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &half);
    MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
    MPI_Intercomm_create(half, 0, bridge, 1, 0, &inter);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    MPI_Comm_dup(inter, &comm);
    source = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Send(source, 1, MPI_CHAR, 0, 0, comm);
    MPI_Comm_free(&comm);
    MPI_Comm_free(&inter);
    free(source);
  } else {
    MPI_Comm_split(MPI_COMM_WORLD, 1, 0, &half);
    MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
    MPI_Intercomm_create(half, 0, bridge, 0, 0, &inter);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    MPI_Comm_dup(inter, &comm);
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Irecv(target, 1, MPI_CHAR, 0, 0, comm, &requests[0]);
    MPI_Comm_free(&comm);
    fputs("expected MPI_Wait to return\n", stderr);
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Comm_free(&inter);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
