/* MPI_Fetch_and_op returns an error for f90_integer_r9 (fetch_and_op, replace).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(4), *buffer = malloc(4), *target = malloc(4);
  MPI_Win window;
  MPI_Datatype f90_integer_r9;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 4; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 0; i < 4; i++) buffer[i] = (i + 17) % 113 + ((i + 17) % 3 ? 1 : 129);
  memset(target, 0xfe, 4);
  MPI_Win_create(buffer, 4, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Type_create_f90_integer(9, &f90_integer_r9);
  if (MPI_Fetch_and_op(source, target, f90_integer_r9, 0, 0, MPI_REPLACE, window) != MPI_SUCCESS)
    fputs("MPI_Fetch_and_op returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  free(source), free(buffer), free(target);
  MPI_Finalize();
  return wrong;
}
