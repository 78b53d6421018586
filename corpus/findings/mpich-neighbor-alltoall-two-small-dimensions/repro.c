/* MPI_Neighbor_alltoall gives wrong data (cart, comm.periods, neighbor_alltoall).
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x02, 0x81, 0x84, 0x03};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Comm grid;
  unsigned char *source = malloc(4), *target = malloc(4);
  MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){1, 1}, (int[]){1, 1}, 0, &grid);
  for (long i = 0; i < 4; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 4);
  MPI_Neighbor_alltoall(source, 1, MPI_CHAR, target, 1, MPI_CHAR, grid);
  for (long i = 0; i < 4; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Comm_free(&grid);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
