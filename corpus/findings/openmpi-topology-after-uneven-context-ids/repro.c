/* MPI_Barrier crashes with two ranks (cart, after:comm.omit, after:comm_split).
 * ranks: 2
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm comm, grid;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &comm);
    MPI_Barrier(comm);
  } else MPI_Comm_split(MPI_COMM_WORLD, MPI_UNDEFINED, 0, &comm);
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &grid);
  if (rank == 0) fputs("expected MPI_Barrier to return\n", stderr);
  MPI_Barrier(grid);
  MPI_Comm_free(&grid);
  if (rank == 0) MPI_Comm_free(&comm);
  MPI_Finalize();
  return wrong;
}
