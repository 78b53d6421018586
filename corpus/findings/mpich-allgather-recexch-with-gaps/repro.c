/* MPI_Allgather gives wrong data for vector(MPI_CHAR) with types of different sizes at the two ends (allgather) under MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM=recexch_doubling.
 * ranks: 1
 * env: MPIR_CVAR_ALLGATHER_INTRA_ALGORITHM=recexch_doubling
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0xfe, 0x02};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(2), *target = malloc(3);
  MPI_Datatype vector;
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 3);
  MPI_Type_vector(2, 1, 2, MPI_CHAR, &vector);
  MPI_Type_commit(&vector);
  MPI_Allgather(source, 2, MPI_CHAR, target, 1, vector, MPI_COMM_WORLD);
  for (long i = 0; i < 3; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&vector);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
