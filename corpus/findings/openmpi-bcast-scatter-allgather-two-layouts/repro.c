/* MPI_Bcast returns an error with MPI_BOTTOM (bcast) under OMPI_MCA_coll_tuned_bcast_algorithm=scatter_allgather_ring.
 * ranks: 2
 * env: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_bcast_algorithm=scatter_allgather_ring
 * seen on: Open MPI 4.1.4 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Aint address = -1;
  MPI_Datatype absolute;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (rank == 0) {
    source = malloc(2);
    for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Get_address(source, &address);
    MPI_Type_create_hindexed(1, (int[]){2}, &address, MPI_CHAR, &absolute);
    MPI_Type_commit(&absolute);
    MPI_Bcast(MPI_BOTTOM, 1, absolute, 0, MPI_COMM_WORLD);
    MPI_Type_free(&absolute);
    free(source);
  } else {
    target = malloc(2);
    memset(target, 0xfe, 2);
    if (MPI_Bcast(target, 2, MPI_CHAR, 0, MPI_COMM_WORLD) != MPI_SUCCESS)
      fputs("MPI_Bcast returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
