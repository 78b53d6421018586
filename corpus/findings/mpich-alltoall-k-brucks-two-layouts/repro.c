/* MPI_Alltoall gives wrong data for resized(MPI_CHAR) with layouts that differ between ranks (alltoall) under MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM=k_brucks.
 * ranks: 2
 * env: MPIR_CVAR_ALLTOALL_INTRA_ALGORITHM=k_brucks
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0x26, 0x27};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(4);
    target = malloc(4);
    for (long i = 0; i < 4; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    memset(target, 0xfe, 4);
    MPI_Alltoall(source, 2, MPI_CHAR, target, 2, MPI_CHAR, MPI_COMM_WORLD);
    for (long i = 0; i < 4; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
    free(source), free(target);
  } else {
    source = malloc(4);
    target = malloc(7);
    for (long i = 0; i < 4; i++) source[i] = (i + 37) % 113 + ((i + 37) % 3 ? 1 : 129);
    memset(target, 0xfe, 7);
    MPI_Type_create_resized(MPI_CHAR, 0, 2, &resized);
    MPI_Type_commit(&resized);
    MPI_Alltoall(source, 2, MPI_CHAR, target, 2, resized, MPI_COMM_WORLD);
    MPI_Type_free(&resized);
    free(source), free(target);
  }
  MPI_Finalize();
  return wrong;
}
