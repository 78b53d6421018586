/* MPI_Allgatherv returns an error with MPI_BOTTOM (allgatherv) under OMPI_MCA_coll_tuned_allgatherv_algorithm=sparbit.
 * ranks: 2
 * env: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_allgatherv_algorithm=sparbit
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(2), *target = malloc(4);
  MPI_Aint address = -1;
  MPI_Datatype absolute;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 4);
  MPI_Get_address(source, &address);
  MPI_Type_create_hindexed(1, (int[]){2}, &address, MPI_CHAR, &absolute);
  MPI_Type_commit(&absolute);
  if (rank == 0) {
    if (MPI_Allgatherv(MPI_BOTTOM, 1, absolute, target, (int[]){2, 2}, (int[]){0, 2}, MPI_CHAR,
        MPI_COMM_WORLD) != MPI_SUCCESS)
      fputs("MPI_Allgatherv returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  } else MPI_Allgatherv(MPI_BOTTOM, 1, absolute, target, (int[]){2, 2}, (int[]){0, 2}, MPI_CHAR, MPI_COMM_WORLD);
  MPI_Type_free(&absolute);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
