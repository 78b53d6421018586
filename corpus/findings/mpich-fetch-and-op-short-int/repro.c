/* MPI_Fetch_and_op gives wrong data for MPI_SHORT_INT with two ranks (fetch_and_op, op=maxloc).
 * ranks: 2
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x00, 0x00, 0xfe, 0xfe, 0xff, 0xff, 0xff, 0xff};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(8), *buffer = malloc(8), *target = malloc(8);
  MPI_Win window;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 8; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  for (long i = 4; i <= 4; i += 1) memcpy(source + i, &(int){(i + 37 * rank) % 101 % 5 - 2}, 4);
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(short){(i + 37 * rank) % 101 % 5 - 2}, 2);
  for (long i = 0; i < 8; i++) buffer[i] = (i + 37 * rank + 17) % 113 + ((i + 37 * rank + 17) % 3 ? 1 : 129);
  for (long i = 4; i <= 4; i += 1) memcpy(buffer + i, &(int){(i + 37 * rank + 17) % 101 % 5 - 2}, 4);
  for (long i = 0; i <= 0; i += 1) memcpy(buffer + i, &(short){(i + 37 * rank + 17) % 101 % 5 - 2}, 2);
  memset(target, 0xfe, 8);
  MPI_Win_create(buffer, 8, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Fetch_and_op(source, target, MPI_SHORT_INT, rank, 0, MPI_MAXLOC, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  if (rank == 0) {
    for (long i = 0; i < 8; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  free(source), free(buffer), free(target);
  MPI_Finalize();
  return wrong;
}
