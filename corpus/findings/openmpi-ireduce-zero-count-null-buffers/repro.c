/* MPI_Reduce_init returns an error for MPI_INT with no data (ignored=null, reduce, style=persistent).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(0), *target = malloc(0);
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (MPI_Reduce_init(NULL, NULL, 0, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]) != MPI_SUCCESS)
    fputs("MPI_Reduce_init returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Start(&requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Request_free(&requests[0]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
