/* MPI_Alltoallw gives wrong data for MPI_INT (alltoallw, gap).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe,
    0xfe, 0x11, 0x12, 0x93, 0x14};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(20), *target = malloc(20);
  for (long i = 0; i < 20; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 20);
  MPI_Alltoallw(source, (int[]){1}, (int[]){16}, (MPI_Datatype[]){MPI_INT}, target, (int[]){1}, (int[]){16},
      (MPI_Datatype[]){MPI_INT}, MPI_COMM_WORLD);
  for (long i = 0; i < 20; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
