/* MPI_Gather gives wrong data for resized(contiguous(MPI_CHAR)) with types of different sizes at the two ends (gather, intercomm).
 * ranks: 3
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x26, 0x27, 0x4b, 0xcc};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter;
  unsigned char *target = NULL, *source = NULL;
  MPI_Datatype contiguous, resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, (int[]){0, 1, 1}[rank], 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
  MPI_Intercomm_create(half, 0, bridge, (int[]){1, 0, 0}[rank], 0, &inter);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  if (rank == 0) {
    target = malloc(4);
    memset(target, 0xfe, 4);
  } else {
    source = malloc(2);
    for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  }
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 1, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) {
    MPI_Gather(NULL, 1, resized, target, 2, MPI_CHAR, MPI_ROOT, inter);
    for (long i = 0; i < 4; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  } else MPI_Gather(source, 1, resized, NULL, 2, MPI_CHAR, 0, inter);
  MPI_Comm_free(&inter);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  if (rank == 0) free(target);
  else free(source);
  MPI_Finalize();
  return wrong;
}
