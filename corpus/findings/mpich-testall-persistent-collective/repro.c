/* MPI_Testall returns an error (by=testall, style=persistent).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Request requests[1];
  int flag = -1;
  MPI_Status statuses[1];
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Start(&requests[0]);
  do {
    if (MPI_Testall(1, requests, &flag, statuses) != MPI_SUCCESS)
      fputs("MPI_Testall returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  } while (!flag);
  MPI_Request_free(&requests[0]);
  MPI_Finalize();
  return wrong;
}
