/* MPI_Wait returns an error for contiguous(MPI_INT) with types of different sizes at the two ends (bcast, style=nonblocking) under OMPI_MCA_coll_libnbc_ibcast_algorithm=chain.
 * ranks: 2
 * env: OMPI_MCA_coll_libnbc_ibcast_algorithm=chain
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Datatype contiguous;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (rank == 0) {
    source = malloc(18000);
    for (long i = 0; i < 18000; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Ibcast(source, 4500, MPI_INT, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    free(source);
  } else {
    target = malloc(18000);
    memset(target, 0xfe, 18000);
    MPI_Type_contiguous(4, MPI_INT, &contiguous);
    MPI_Type_commit(&contiguous);
    MPI_Ibcast(target, 1125, contiguous, 0, MPI_COMM_WORLD, &requests[0]);
    if (MPI_Wait(&requests[0], &statuses[0]) != MPI_SUCCESS)
      fputs("MPI_Wait returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Type_free(&contiguous);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
