/* MPI_Wait aborts for contiguous(MPI_CHAR) (burst, send=isendrecv).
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
  MPI_Datatype contiguous;
  MPI_Request requests[2];
  MPI_Status statuses[2];
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Type_contiguous(1, MPI_CHAR, &contiguous);
  MPI_Type_commit(&contiguous);
  MPI_Isendrecv(source, 1, contiguous, 0, 0, target, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Isendrecv(source + 1, 1, contiguous, 0, 0, target + 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &requests[1]);
  fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Wait(&requests[1], &statuses[1]);
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
