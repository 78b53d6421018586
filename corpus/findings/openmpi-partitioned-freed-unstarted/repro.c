/* MPI_Wait hangs with two ranks (send=partitioned, unstarted).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *source_2 = NULL, *target = NULL, *target_2 = NULL;
  MPI_Request requests[1], requests_2[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(1);
    source_2 = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
    MPI_Psend_init(source, 1, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Request_free(&requests[0]);
    for (long i = 0; i < 1; i++) source_2[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
    MPI_Psend_init(source_2, 1, 1, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests_2[0]);
    for (long i = 0; i < 1; i++) source_2[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Start(&requests_2[0]);
    MPI_Pready(0, requests_2[0]);
    fputs("expected MPI_Wait to return\n", stderr);
    MPI_Wait(&requests_2[0], &statuses[0]);
    MPI_Request_free(&requests_2[0]);
    free(source), free(source_2);
  } else {
    target = malloc(1);
    target_2 = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Precv_init(target, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Request_free(&requests[0]);
    memset(target_2, 0xfe, 1);
    MPI_Precv_init(target_2, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests_2[0]);
    memset(target_2, 0xfe, 1);
    MPI_Start(&requests_2[0]);
    MPI_Wait(&requests_2[0], &statuses[0]);
    MPI_Request_free(&requests_2[0]);
    free(target), free(target_2);
  }
  MPI_Finalize();
  return wrong;
}
