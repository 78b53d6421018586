/* MPI_Cart_sub gives a wrong communicator with two ranks (cart, cart_sub).
 * ranks: 2
 * env:
 * seen on: MPICH 4.3.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm grid, grid_2;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){0}, 0, &grid);
  MPI_Cart_sub(grid, (int[]){0}, &grid_2);
  if (rank == 1) {
    if (grid_2 == MPI_COMM_NULL)
      wrong = 1, fprintf(stderr, "grid_2 is wrong, expected anything but MPI_COMM_NULL\n"), MPI_Abort(MPI_COMM_WORLD,
          1);
  }
  MPI_Barrier(grid_2);
  MPI_Comm_free(&grid_2);
  MPI_Comm_free(&grid);
  MPI_Finalize();
  return wrong;
}
