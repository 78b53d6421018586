/* MPI_Irecv gives a wrong status (receive=nonblocking, traffic=null).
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
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Irecv(target, 1, MPI_CHAR, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Send(source, 1, MPI_CHAR, MPI_PROC_NULL, 0, MPI_COMM_WORLD);
  memset(statuses, 0x5a, sizeof statuses);
  MPI_Wait(&requests[0], &statuses[0]);
  if (statuses[0].MPI_SOURCE != MPI_PROC_NULL)
    wrong = 1, fprintf(stderr, "statuses[0].MPI_SOURCE is %d, expected MPI_PROC_NULL\n", statuses[0].MPI_SOURCE);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
