/* MPI_Iscatter gives wrong data for resized(MPI_CHAR) with a negative extent (scatter, style=nonblocking) under MPIR_CVAR_ISCATTER_INTRA_ALGORITHM=tsp_tree.
 * ranks: 2
 * env: MPIR_CVAR_ISCATTER_INTRA_ALGORITHM=tsp_tree
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(2);
    target = malloc(1);
    for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    memset(target, 0xfe, 1);
    MPI_Type_create_resized(MPI_CHAR, 0, -1, &resized);
    MPI_Type_commit(&resized);
    MPI_Iscatter(source + 1, 1, resized, target, 1, MPI_CHAR, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    MPI_Type_free(&resized);
    free(source), free(target);
  } else {
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Type_create_resized(MPI_CHAR, 0, -1, &resized);
    MPI_Type_commit(&resized);
    MPI_Iscatter(NULL, 1, resized, target, 1, MPI_CHAR, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    for (long i = 0; i < 1; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
    MPI_Type_free(&resized);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
