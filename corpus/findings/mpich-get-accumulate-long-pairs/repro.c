/* MPI_Get_accumulate gives wrong data for MPI_DOUBLE_INT with more than 4 KiB (get_accumulate, op=maxloc).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xf0, 0x3f, 0xff, 0xff, 0xff, 0xff, 0xfe, 0xfe, 0xfe,
    0xfe};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(24828), *buffer = malloc(24828), *target = malloc(24828);
  MPI_Win window;
  for (long i = 0; i < 24828; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 8; i <= 24824; i += 16) memcpy(source + i, &(int){i % 101 % 5 - 2}, 4);
  for (long i = 0; i <= 24816; i += 16) memcpy(source + i, &(double){i % 101 % 5 - 2}, 8);
  for (long i = 0; i < 24828; i++) buffer[i] = (i + 17) % 113 + ((i + 17) % 3 ? 1 : 129);
  for (long i = 8; i <= 24824; i += 16) memcpy(buffer + i, &(int){(i + 17) % 101 % 5 - 2}, 4);
  for (long i = 0; i <= 24816; i += 16) memcpy(buffer + i, &(double){(i + 17) % 101 % 5 - 2}, 8);
  memset(target, 0xfe, 24828);
  MPI_Win_create(buffer, 24828, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Get_accumulate(source, 1552, MPI_DOUBLE_INT, target, 1552, MPI_DOUBLE_INT, 0, 0, 1552, MPI_DOUBLE_INT, MPI_MAXLOC,
      window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  for (long i = 0; i < 16; i++)
    if (target[21776 + i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 21776 + i, target[21776 + i], expected[i]);
  free(source), free(buffer), free(target);
  MPI_Finalize();
  return wrong;
}
