/* MPI_Allgatherv hangs for contiguous(MPI_CHAR) with layouts that differ between ranks and types of different
 * sizes at the two ends (allgatherv). ranks: 3 env: seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(256), *target = malloc(768);
  MPI_Datatype contiguous;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 256; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 768);
  if (rank != 1) {
    MPI_Type_contiguous(16, MPI_CHAR, &contiguous);
    MPI_Type_commit(&contiguous);
  }
  if (rank == 0) fputs("expected MPI_Allgatherv to return\n", stderr);
  if (rank != 1) {
    MPI_Allgatherv(source, 256, MPI_CHAR, target, (int[]){16, 16, 16}, (int[]){0, 16, 32}, contiguous,
                   MPI_COMM_WORLD);
    MPI_Type_free(&contiguous);
  } else {
    MPI_Allgatherv(source, 256, MPI_CHAR, target, (int[]){256, 256, 256}, (int[]){0, 256, 512}, MPI_CHAR,
                   MPI_COMM_WORLD);
  }
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
