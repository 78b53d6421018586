/* MPI_Type_get_true_extent gives wrong true bounds for darray(indexed_block(MPI_CHAR)) with a cyclic distribution.
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype indexed_block, darray;
  MPI_Aint true_lb = -1, true_extent = -1;
  MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_CHAR, &indexed_block);
  MPI_Type_create_darray(2, 1, 1, (int[]){4}, (int[]){MPI_DISTRIBUTE_CYCLIC}, (int[]){3}, (int[]){2}, MPI_ORDER_C,
      indexed_block, &darray);
  MPI_Type_get_true_extent(darray, &true_lb, &true_extent);
  if (true_extent != 1)
    wrong = 1, fprintf(stderr, "true_extent is %lld, expected 1\n", (long long)true_extent);
  MPI_Type_free(&darray);
  MPI_Type_free(&indexed_block);
  MPI_Finalize();
  return wrong;
}
