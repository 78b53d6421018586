/* MPI_Isendrecv_replace gives wrong data for resized(MPI_CHAR) (send=isendrecv_replace).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static const int expected[] = {0x81, 0x02, 0x03};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *buffer = malloc(3);
  MPI_Datatype resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 3; i++) buffer[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Type_create_resized(MPI_CHAR, 0, 2, &resized);
  MPI_Type_commit(&resized);
  MPI_Isendrecv_replace(buffer, 2, resized, 0, 0, 0, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  for (long i = 0; i < 3; i++)
    if (buffer[i] != expected[i])
      wrong = 1, fprintf(stderr, "buffer[%ld] is %#x, expected %#x\n", i, buffer[i], expected[i]);
  MPI_Type_free(&resized);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
