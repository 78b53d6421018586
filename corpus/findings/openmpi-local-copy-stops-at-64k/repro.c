/* MPI_Gather gives wrong data for subarray(MPI_INT) with types of different sizes at the two ends (gather).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x33, 0x34, 0xb5, 0x36, 0x37, 0xb8, 0x39, 0x3a, 0xbb, 0x3c, 0x3d, 0xbe, 0x3f, 0x40, 0xc1,
    0x42};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(73408), *target = malloc(68608);
  MPI_Datatype subarray;
  for (long i = 0; i < 73408; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 68608);
  MPI_Type_create_subarray(1, (int[]){1152}, (int[]){1072}, (int[]){0}, MPI_ORDER_C, MPI_INT, &subarray);
  MPI_Type_commit(&subarray);
  MPI_Gather(source, 16, subarray, target, 17152, MPI_INT, 0, MPI_COMM_WORLD);
  for (long i = 0; i < 16; i++)
    if (target[65536 + i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 65536 + i, target[65536 + i], expected[i]);
  MPI_Type_free(&subarray);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
