/* MPI_Ialltoall crashes (alltoall, ignored=junk, in_place, style=nonblocking).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *buffer = malloc(1);
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 1; i++) buffer[i] = i % 113 + (i % 3 ? 1 : 129);
  fputs("expected MPI_Ialltoall to return\n", stderr);
  MPI_Ialltoall(MPI_IN_PLACE, -1, (MPI_Datatype)0, buffer, 1, MPI_CHAR, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
