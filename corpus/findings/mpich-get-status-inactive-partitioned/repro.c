/* MPI_Request_get_status gives a status that is not empty (send=partitioned, test_inactive).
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
  MPI_Request requests[2];
  MPI_Status status, statuses[2];
  int flag = -1, count = -1, cancelled = -1;
  memset(&status, 0x5a, sizeof status);
  for (long i = 0; i < 1; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Precv_init(target, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Psend_init(source, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  memset(&status, 0x5a, sizeof status);
  MPI_Request_get_status(requests[0], &flag, &status);
  if (status.MPI_SOURCE != MPI_ANY_SOURCE)
    wrong = 1, fprintf(stderr, "status.MPI_SOURCE is %d, expected MPI_ANY_SOURCE\n", status.MPI_SOURCE);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Test_cancelled(&status, &cancelled);
  memset(&status, 0x5a, sizeof status);
  MPI_Test(&requests[0], &flag, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Test_cancelled(&status, &cancelled);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Start(&requests[0]);
  MPI_Start(&requests[1]);
  MPI_Pready(0, requests[1]);
  memset(statuses, 0x5a, sizeof statuses);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Wait(&requests[1], &statuses[1]);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
