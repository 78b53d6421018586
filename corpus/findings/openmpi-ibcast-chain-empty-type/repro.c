/* MPI_Ibcast crashes for resized(contiguous(MPI_CHAR)) with an empty type (bcast, style=nonblocking) under OMPI_MCA_coll_libnbc_ibcast_algorithm=chain.
 * ranks: 2
 * env: OMPI_MCA_coll_libnbc_ibcast_algorithm=chain
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype contiguous, resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) source = malloc(0);
  else target = malloc(0);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 0, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) {
    fputs("expected MPI_Ibcast to return\n", stderr);
    MPI_Ibcast(source, 1, resized, 0, MPI_COMM_WORLD, &requests[0]);
  } else MPI_Ibcast(target, 0, resized, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  if (rank == 0) free(source);
  else free(target);
  MPI_Finalize();
  return wrong;
}
