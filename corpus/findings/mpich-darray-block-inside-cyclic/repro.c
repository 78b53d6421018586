/* MPI_Type_get_true_extent gives wrong true bounds for darray(MPI_CHAR) with a cyclic distribution and a block distribution.
 * ranks: 1
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype darray;
  MPI_Aint true_lb = -1, true_extent = -1;
  MPI_Type_create_darray(2, 0, 2, (int[]){2, 2}, (int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_BLOCK}, (int[]){2, 1},
      (int[]){1, 2}, MPI_ORDER_C, MPI_CHAR, &darray);
  MPI_Type_get_true_extent(darray, &true_lb, &true_extent);
  if (true_extent != 3)
    wrong = 1, fprintf(stderr, "true_extent is %lld, expected 3\n", (long long)true_extent);
  MPI_Type_free(&darray);
  MPI_Finalize();
  return wrong;
}
