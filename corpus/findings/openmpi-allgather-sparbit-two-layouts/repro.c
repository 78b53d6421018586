/* MPI_Allgather gives wrong data for contiguous(MPI_CHAR) with types of different sizes at the two ends (allgather) under OMPI_MCA_coll_tuned_allgather_algorithm=sparbit.
 * ranks: 2
 * env: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_allgather_algorithm=sparbit
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0x26, 0x27};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(2), *target = malloc(4);
  MPI_Datatype contiguous;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 4);
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_commit(&contiguous);
  MPI_Allgather(source, 2, MPI_CHAR, target, 1, contiguous, MPI_COMM_WORLD);
  if (rank == 0) {
    for (long i = 0; i < 4; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
