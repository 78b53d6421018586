/* MPI_Bcast returns an error for contiguous(MPI_CHAR) with types of different sizes at the two ends (bcast) under OMPI_MCA_coll_tuned_bcast_algorithm=split_binary_tree.
 * ranks: 2
 * env: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_bcast_algorithm=split_binary_tree
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype contiguous;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (rank == 0) {
    source = malloc(2);
    for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
    MPI_Type_commit(&contiguous);
    MPI_Bcast(source, 1, contiguous, 0, MPI_COMM_WORLD);
    MPI_Type_free(&contiguous);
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
