/* MPI_Request_free aborts for contiguous(MPI_CHAR) (allgather, rounds, style=persistent).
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
  unsigned char *source = malloc(1), *target = malloc(1);
  MPI_Datatype contiguous;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 1; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Type_contiguous(1, MPI_CHAR, &contiguous);
  MPI_Type_commit(&contiguous);
  MPI_Allgather_init(source, 1, MPI_CHAR, target, 1, contiguous, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  for (int k = 0; k < 3; k++) {
    for (long i = 0; i < 1; i++) source[i] = (i + 11 * k) % 113 + ((i + 11 * k) % 3 ? 1 : 129);
    memset(target, 0xfe, 1);
    MPI_Start(&requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
  }
  fputs("expected MPI_Request_free to return\n", stderr);
  MPI_Request_free(&requests[0]);
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
