/* MPI_Scatter hangs for contiguous(MPI_CHAR) with types of different sizes at the two ends (intercomm, scatter).
 * ranks: 3
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype contiguous;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, (int[]){0, 1, 1}[rank], 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
  MPI_Intercomm_create(half, 0, bridge, (int[]){1, 0, 0}[rank], 0, &inter);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  if (rank == 0) {
    source = malloc(2048);
    for (long i = 0; i < 2048; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  } else {
    target = malloc(1024);
    memset(target, 0xfe, 1024);
  }
  MPI_Type_contiguous(32, MPI_CHAR, &contiguous);
  MPI_Type_commit(&contiguous);
  if (rank == 0) MPI_Scatter(source, 32, contiguous, NULL, 1024, MPI_CHAR, MPI_ROOT, inter);
  else if (rank == 2) fputs("expected MPI_Scatter to return\n", stderr);
  if (rank != 0) MPI_Scatter(NULL, 32, contiguous, target, 1024, MPI_CHAR, 0, inter);
  MPI_Comm_free(&inter);
  MPI_Type_free(&contiguous);
  if (rank == 0) free(source);
  else free(target);
  MPI_Finalize();
  return wrong;
}
