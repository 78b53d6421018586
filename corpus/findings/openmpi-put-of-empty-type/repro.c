/* MPI_Win_fence hangs for resized(contiguous(MPI_CHAR)) with an empty type (distance).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(1), *target = malloc(1);
  MPI_Win window;
  MPI_Datatype contiguous, resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 1; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Win_create(target, 1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 0, &resized);
  MPI_Type_commit(&resized);
  MPI_Put(source, 1, resized, 1 - rank, 0, 1, resized, window);
  if (rank == 0) fputs("expected MPI_Win_fence to return\n", stderr);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
