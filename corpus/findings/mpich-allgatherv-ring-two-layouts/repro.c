/* MPI_Allgatherv aborts for contiguous(MPI_DOUBLE) with layouts that differ between ranks and types of different sizes at the two ends (allgatherv).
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
  unsigned char *source = malloc(36864), *target = malloc(110592);
  MPI_Datatype contiguous;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 36864; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 110592);
  if (rank == 0) fputs("expected MPI_Allgatherv to return\n", stderr);
  if (rank != 1) {
    MPI_Allgatherv(source, 4608, MPI_DOUBLE, target, (int[]){4608, 4608, 4608}, (int[]){0, 4608, 9216}, MPI_DOUBLE,
        MPI_COMM_WORLD);
  } else {
    MPI_Type_contiguous(3, MPI_DOUBLE, &contiguous);
    MPI_Type_commit(&contiguous);
    MPI_Allgatherv(source, 4608, MPI_DOUBLE, target, (int[]){1536, 1536, 1536}, (int[]){0, 1536, 3072}, contiguous,
        MPI_COMM_WORLD);
    MPI_Type_free(&contiguous);
  }
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
