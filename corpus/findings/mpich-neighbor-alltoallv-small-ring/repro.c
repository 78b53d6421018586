/* MPI_Neighbor_alltoallv gives wrong data (cart, comm.periods, neighbor_alltoallv).
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x02, 0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Comm grid;
  unsigned char *source = malloc(2), *target = malloc(2);
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){1}, (int[]){1}, 0, &grid);
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Neighbor_alltoallv(source, (int[]){1, 1}, (int[]){0, 1}, MPI_CHAR, target, (int[]){1, 1}, (int[]){0, 1}, MPI_CHAR,
      grid);
  for (long i = 0; i < 2; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Comm_free(&grid);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
