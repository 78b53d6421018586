/* MPI_Parrived returns an error (nulls, parrived, send=partitioned).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.10 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Request requests[3];
  unsigned char *source = malloc(1), *target = malloc(1);
  int flag = -1;
  MPI_Status statuses[3];
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  requests[0] = MPI_REQUEST_NULL;
  for (long i = 0; i < 1; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Precv_init(target, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  MPI_Psend_init(source, 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[2]);
  if (MPI_Parrived(MPI_REQUEST_NULL, 0, &flag) != MPI_SUCCESS)
    fputs("MPI_Parrived returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Start(&requests[1]);
  MPI_Start(&requests[2]);
  MPI_Pready(0, requests[2]);
  do MPI_Parrived(requests[1], 0, &flag); while (!flag);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Wait(&requests[1], &statuses[1]);
  MPI_Wait(&requests[2], &statuses[2]);
  MPI_Request_free(&requests[1]);
  MPI_Request_free(&requests[2]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
