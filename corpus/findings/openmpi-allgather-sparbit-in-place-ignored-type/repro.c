/* MPI_Allgather crashes with two ranks (allgather, ignored=junk, in_place) under OMPI_MCA_coll_tuned_allgather_algorithm=sparbit.
 * ranks: 2
 * env: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_allgather_algorithm=sparbit
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *buffer = malloc(2);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 2; i++) buffer[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  if (rank == 0) fputs("expected MPI_Allgather to return\n", stderr);
  MPI_Allgather(MPI_IN_PLACE, -1, (MPI_Datatype)0, buffer, 1, MPI_CHAR, MPI_COMM_WORLD);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
