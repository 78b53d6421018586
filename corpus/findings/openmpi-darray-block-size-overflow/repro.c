/* MPI_Type_create_darray returns an error for darray(MPI_CHAR) with a block distribution.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype darray;
  int size = -1;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (MPI_Type_create_darray(2, 0, 1, (int[]){1}, (int[]){MPI_DISTRIBUTE_BLOCK}, (int[]){1073741824}, (int[]){2},
      MPI_ORDER_C, MPI_CHAR, &darray) != MPI_SUCCESS)
    fputs("MPI_Type_create_darray returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Type_size(darray, &size);
  MPI_Type_free(&darray);
  MPI_Finalize();
  return wrong;
}
