/* MPI_Accumulate gives wrong data for contiguous(MPI_SHORT_INT) (accumulate, op=maxloc).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x00, 0x00, 0x14, 0x15, 0xff, 0xff, 0xff, 0xff, 0x01, 0x00, 0x9c, 0x1d, 0x00, 0x00, 0x00,
    0x00};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(16), *buffer = malloc(16);
  MPI_Win window;
  MPI_Datatype contiguous;
  for (long i = 0; i < 16; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 4; i <= 12; i += 8) memcpy(source + i, &(int){i % 101 % 5 - 2}, 4);
  for (long i = 0; i <= 8; i += 8) memcpy(source + i, &(short){i % 101 % 5 - 2}, 2);
  for (long i = 0; i < 16; i++) buffer[i] = (i + 17) % 113 + ((i + 17) % 3 ? 1 : 129);
  for (long i = 4; i <= 12; i += 8) memcpy(buffer + i, &(int){(i + 17) % 101 % 5 - 2}, 4);
  for (long i = 0; i <= 8; i += 8) memcpy(buffer + i, &(short){(i + 17) % 101 % 5 - 2}, 2);
  MPI_Win_create(buffer, 16, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Type_contiguous(1, MPI_SHORT_INT, &contiguous);
  MPI_Type_commit(&contiguous);
  MPI_Accumulate(source, 2, MPI_SHORT_INT, 0, 0, 2, contiguous, MPI_MAXLOC, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  for (long i = 0; i < 16; i++)
    if (buffer[i] != expected[i])
      wrong = 1, fprintf(stderr, "buffer[%ld] is %#x, expected %#x\n", i, buffer[i], expected[i]);
  MPI_Type_free(&contiguous);
  free(source), free(buffer);
  MPI_Finalize();
  return wrong;
}
