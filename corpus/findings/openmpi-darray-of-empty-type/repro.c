/* MPI_Type_create_darray returns an error for darray(contiguous(MPI_CHAR)) with an empty type.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype contiguous, darray;
  int size = -1;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  if (MPI_Type_create_darray(1, 0, 1, (int[]){1}, (int[]){MPI_DISTRIBUTE_NONE}, (int[]){1}, (int[]){1}, MPI_ORDER_C,
      contiguous, &darray) != MPI_SUCCESS)
    fputs("MPI_Type_create_darray returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Type_size(darray, &size);
  MPI_Type_free(&darray);
  MPI_Type_free(&contiguous);
  MPI_Finalize();
  return wrong;
}
