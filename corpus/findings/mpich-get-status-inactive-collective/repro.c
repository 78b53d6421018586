/* MPI_Request_get_status is wrong about which requests completed (style=persistent, test_inactive).
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Request requests[1];
  int flag = -1, count = -1, cancelled = -1;
  MPI_Status status, statuses[1];
  MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Request_get_status(requests[0], &flag, &status);
  if (flag == 0)
    wrong = 1, fprintf(stderr, "flag is %d, expected anything but 0\n", flag);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Test_cancelled(&status, &cancelled);
  MPI_Test(&requests[0], &flag, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  MPI_Test_cancelled(&status, &cancelled);
  MPI_Start(&requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Request_free(&requests[0]);
  MPI_Finalize();
  return wrong;
}
