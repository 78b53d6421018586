/* MPI_Wait hangs (send=partitioned, startall, traffic=both).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(2), *target = malloc(2);
  MPI_Request requests[4];
  MPI_Status statuses[4];
  for (long i = 0; i < 2; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Precv_init(target, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Precv_init(target + 1, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  MPI_Psend_init(source, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[2]);
  MPI_Psend_init(source + 1, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[3]);
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Startall(4, &requests[0]);
  MPI_Pready(0, requests[2]);
  MPI_Pready(0, requests[3]);
  MPI_Wait(&requests[0], &statuses[0]);
  fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[1], &statuses[1]);
  MPI_Wait(&requests[2], &statuses[2]);
  MPI_Wait(&requests[3], &statuses[3]);
  for (int k = 0; k < 4; k++) MPI_Request_free(&requests[k]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
