/* MPI_Parrived hangs (into_partitions, parrived, send=partitioned).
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
  MPI_Request requests[2];
  int flag = -1;
  MPI_Status statuses[2];
  for (long i = 0; i < 2; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Precv_init(target, 2, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Psend_init(source, 1, 2, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Start(&requests[0]);
  MPI_Start(&requests[1]);
  MPI_Pready(0, requests[1]);
  do MPI_Parrived(requests[0], 0, &flag); while (!flag);
  do {
    fputs("expected MPI_Parrived to return\n", stderr);
    MPI_Parrived(requests[0], 1, &flag);
  } while (!flag);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Wait(&requests[1], &statuses[1]);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
