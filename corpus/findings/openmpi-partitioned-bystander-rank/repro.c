/* MPI_Wait hangs with three ranks (send=partitioned).
 * ranks: 3
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
    MPI_Psend_init(source, 1, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Start(&requests[0]);
    MPI_Pready(0, requests[0]);
    fputs("expected MPI_Wait to return\n", stderr);
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Request_free(&requests[0]);
    free(source);
  } else if (rank == 1) {
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Precv_init(target, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    memset(target, 0xfe, 1);
    MPI_Start(&requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Request_free(&requests[0]);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
