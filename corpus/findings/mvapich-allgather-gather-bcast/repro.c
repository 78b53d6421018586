/* MPI_Comm_split gives a wrong communicator with two ranks (comm.parts, comm_split) under MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM=osu_gather_bcast.
 * ranks: 2
 * env: MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM=osu_gather_bcast
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm comm;
  int size = -1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &comm);
  if (rank == 0) {
    MPI_Comm_size(comm, &size);
    if (size != 1)
      wrong = 1, fprintf(stderr, "size is %d, expected 1\n", size), MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Barrier(comm);
  MPI_Comm_free(&comm);
  MPI_Finalize();
  return wrong;
}
