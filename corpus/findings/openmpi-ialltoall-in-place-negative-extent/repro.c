/* MPI_Ialltoall returns an error for resized(MPI_CHAR) with a negative extent (alltoall, in_place, style=nonblocking).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *buffer = malloc(3);
  MPI_Datatype resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 3; i++) buffer[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Type_create_resized(MPI_CHAR, 0, -2, &resized);
  MPI_Type_commit(&resized);
  if (MPI_Ialltoall(MPI_IN_PLACE, 2, MPI_CHAR, buffer + 2, 2, resized, MPI_COMM_WORLD, &requests[0]) != MPI_SUCCESS)
    fputs("MPI_Ialltoall returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&resized);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
