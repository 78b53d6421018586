/* MPI_Waitany is wrong about which requests completed (by=waitany, style=persistent).
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Request requests[1];
  int which = -1, count = -1, cancelled = -1;
  MPI_Status status;
  MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Start(&requests[0]);
  for (int i = 0; i < 1; i++) MPI_Waitany(1, requests, &which, &status);
  MPI_Waitany(1, requests, &which, &status);
  if (which != MPI_UNDEFINED)
    wrong = 1, fprintf(stderr, "which is %d, expected MPI_UNDEFINED\n", which);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Test_cancelled(&status, &cancelled);
  MPI_Request_free(&requests[0]);
  MPI_Finalize();
  return wrong;
}
