/* MPI_Allgather hangs for resized(contiguous(MPI_CHAR)) with layouts that differ between ranks and types of different sizes at the two ends (allgather).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(0), *target = malloc(0);
  MPI_Datatype contiguous, resized, contiguous_2, resized_2;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 0, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) {
    MPI_Type_contiguous(0, MPI_CHAR, &contiguous_2);
    MPI_Type_create_resized(contiguous_2, 0, 0, &resized_2);
    MPI_Type_commit(&resized_2);
    fputs("expected MPI_Allgather to return\n", stderr);
    MPI_Allgather(source, 1, resized, target, 1, resized_2, MPI_COMM_WORLD);
    MPI_Type_free(&resized_2);
    MPI_Type_free(&contiguous_2);
  } else MPI_Allgather(source, 1, resized, target, 0, MPI_CHAR, MPI_COMM_WORLD);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
