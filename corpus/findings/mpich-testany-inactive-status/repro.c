/* MPI_Testany gives a status that is not empty (by=testany, inactive).
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Request requests[1];
  MPI_Status status;
  int which = -1, flag = -1, count = -1, cancelled = -1;
  memset(&status, 0x5a, sizeof status);
  MPI_Recv_init(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[0]);
  memset(&status, 0x5a, sizeof status);
  MPI_Testany(1, requests, &which, &flag, &status);
  if (status.MPI_SOURCE != MPI_ANY_SOURCE)
    wrong = 1, fprintf(stderr, "status.MPI_SOURCE is %d, expected MPI_ANY_SOURCE\n", status.MPI_SOURCE);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Test_cancelled(&status, &cancelled);
  MPI_Request_free(&requests[0]);
  MPI_Finalize();
  return wrong;
}
