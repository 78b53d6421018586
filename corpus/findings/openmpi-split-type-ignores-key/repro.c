/* MPI_Comm_split_type gives a wrong communicator with two ranks (comm.reversed, comm_split_type).
 * ranks: 2
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm comm;
  int size = -1, member = -1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &comm);
  MPI_Comm_size(comm, &size);
  /* Libraries may differ here. What follows holds for any that gives this answer. */
  if (size != 2) return MPI_Finalize();
  if (rank == 0) {
    MPI_Comm_rank(comm, &member);
    if (member != 1)
      wrong = 1, fprintf(stderr, "member is %d, expected 1\n", member), MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Barrier(comm);
  MPI_Comm_free(&comm);
  MPI_Finalize();
  return wrong;
}
