/* MPI_Allgatherv hangs for contiguous(MPI_DOUBLE) with layouts that differ between ranks and types of different sizes at the two ends (allgatherv).
 * ranks: 3
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(1152), *target = malloc(3456);
  MPI_Datatype contiguous;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 1152; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 3456);
  MPI_Type_contiguous(16, MPI_DOUBLE, &contiguous);
  MPI_Type_commit(&contiguous);
  if (rank == 0) fputs("expected MPI_Allgatherv to return\n", stderr);
  if (rank != 1) {
    MPI_Allgatherv(source, 9, contiguous, target, (int[]){9, 9, 9}, (int[]){0, 9, 18}, contiguous, MPI_COMM_WORLD);
  } else {
    MPI_Allgatherv(source, 9, contiguous, target, (int[]){144, 144, 144}, (int[]){0, 144, 288}, MPI_DOUBLE,
        MPI_COMM_WORLD);
  }
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
