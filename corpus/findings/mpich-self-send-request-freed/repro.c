/* MPI_Recv hangs (burst, free_requests, send=nonblocking).
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(2), *target = malloc(2);
  MPI_Request requests[2];
  MPI_Status received[2], statuses[2];
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Isend(source, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Request_free(&requests[0]);
  MPI_Isend(source + 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Request_free(&requests[1]);
  MPI_Recv(target, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &received[0]);
  fputs("expected MPI_Recv to return\n", stderr);
  MPI_Recv(target + 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &received[1]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Wait(&requests[1], &statuses[1]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
