/* MPI_Alltoall crashes with MPI_BOTTOM (alltoall) under OMPI_MCA_coll_tuned_alltoall_algorithm=modified_bruck.
 * ranks: 2
 * env: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_alltoall_algorithm=modified_bruck
 * seen on: Open MPI 4.1.4 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(2), *target = malloc(2);
  MPI_Aint address = -1;
  MPI_Datatype absolute, absolute_2;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Get_address(source, &address);
  MPI_Type_create_hindexed(1, (int[]){1}, &address, MPI_CHAR, &absolute);
  MPI_Type_create_resized(absolute, address, 1, &absolute_2);
  MPI_Type_commit(&absolute_2);
  if (rank == 0) fputs("expected MPI_Alltoall to return\n", stderr);
  MPI_Alltoall(MPI_BOTTOM, 1, absolute_2, target, 1, MPI_CHAR, MPI_COMM_WORLD);
  MPI_Type_free(&absolute);
  MPI_Type_free(&absolute_2);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
