/* MPI_Allgatherv gives wrong data (allgatherv, gap).
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xfe, 0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(1), *target = malloc(2);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Allgatherv(source, 1, MPI_CHAR, target, (int[]){1}, (int[]){1}, MPI_CHAR, MPI_COMM_WORLD);
  for (long i = 0; i < 2; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
