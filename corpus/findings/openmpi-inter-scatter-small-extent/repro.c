/* MPI_Scatter gives wrong data for resized(contiguous(MPI_CHAR)) with types of different sizes at the two ends (intercomm, scatter).
 * ranks: 3
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype contiguous, resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, (int[]){0, 1, 1}[rank], 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
  MPI_Intercomm_create(half, 0, bridge, (int[]){1, 0, 0}[rank], 0, &inter);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  if (rank == 0) {
    source = malloc(4);
    for (long i = 0; i < 4; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  } else {
    target = malloc(2);
    memset(target, 0xfe, 2);
  }
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 1, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) MPI_Scatter(source, 2, MPI_CHAR, NULL, 1, resized, MPI_ROOT, inter);
  else MPI_Scatter(NULL, 2, MPI_CHAR, target, 1, resized, 0, inter);
  if (rank == 1) {
    for (long i = 0; i < 2; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Comm_free(&inter);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  if (rank == 0) free(source);
  else free(target);
  MPI_Finalize();
  return wrong;
}
