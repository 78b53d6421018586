/* MPI_Wait crashes with three ranks (comm_dup, free_comm, style=nonblocking).
 * ranks: 3
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm comm;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_dup(MPI_COMM_WORLD, &comm);
  MPI_Ibarrier(comm, &requests[0]);
  MPI_Comm_free(&comm);
  if (rank == 1) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Finalize();
  return wrong;
}
