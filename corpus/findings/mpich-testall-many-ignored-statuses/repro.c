/* MPI_Start returns an error (burst, by=testall, ignore_status, receive=persistent).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(33), *target = malloc(33);
  MPI_Request requests[66];
  int flag = -1;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 33; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 33);
  for (int k = 0; k < 33; k++) MPI_Recv_init(target + k, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &requests[k]);
  for (long i = 0; i < 33; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 33);
  for (int k = 0; k < 33; k++) MPI_Start(&requests[k]);
  for (int k = 0; k < 33; k++) MPI_Isend(source + k, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &requests[k + 33]);
  do MPI_Testall(66, requests, &flag, MPI_STATUSES_IGNORE); while (!flag);
  for (long i = 0; i < 33; i++) source[i] = (i + 11) % 113 + ((i + 11) % 3 ? 1 : 129);
  memset(target, 0xfe, 33);
  if (MPI_Start(&requests[0]) != MPI_SUCCESS)
    fputs("MPI_Start returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  for (int k = 0; k < 32; k++) MPI_Start(&requests[k + 1]);
  for (int k = 0; k < 33; k++) MPI_Isend(source + k, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &requests[k + 33]);
  do MPI_Testall(66, requests, &flag, MPI_STATUSES_IGNORE); while (!flag);
  for (int k = 0; k < 33; k++) MPI_Request_free(&requests[k]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
