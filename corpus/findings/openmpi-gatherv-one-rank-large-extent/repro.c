/* MPI_Gatherv gives wrong data for resized(contiguous(MPI_INT)) with types of different sizes at the two ends (gatherv, uneven).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x89, 0x0a, 0x0b, 0x8c, 0x0d, 0x0e, 0x8f, 0x10, 0x11, 0x92, 0x13, 0x14, 0x95, 0x16, 0x17,
    0x98};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(73472), *target = malloc(67584);
  MPI_Datatype contiguous, resized;
  for (long i = 0; i < 73472; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 67584);
  MPI_Type_contiguous(704, MPI_INT, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 3072, &resized);
  MPI_Type_commit(&resized);
  MPI_Gatherv(source, 24, resized, target, (int[]){16896}, (int[]){0}, MPI_INT, 0, MPI_COMM_WORLD);
  for (long i = 0; i < 16; i++)
    if (target[65536 + i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 65536 + i, target[65536 + i], expected[i]);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
