/* MPI_Reduce returns an error for MPI_INT with no data (ignored=null, reduce).
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(0), *target = malloc(0);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (MPI_Reduce(NULL, NULL, 0, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD) != MPI_SUCCESS)
    fputs("MPI_Reduce returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
