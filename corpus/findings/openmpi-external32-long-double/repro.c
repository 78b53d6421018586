/* MPI_Pack_external gives wrong data for MPI_LONG_DOUBLE.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xc0, 0x02, 0xc9, 0x24, 0x92, 0x49, 0x24, 0x92, 0x49, 0x24, 0x00, 0x00, 0x00, 0x00, 0x00,
    0x00};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(16), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  for (long i = 0; i < 16; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(long double){(i % 251 - 100) / 7.0L}, 10);
  MPI_Pack_external_size("external32", 1, MPI_LONG_DOUBLE, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, MPI_LONG_DOUBLE, packed, room, &position);
  for (long i = 0; i < 16; i++)
    if (packed[i] != expected[i])
      wrong = 1, fprintf(stderr, "packed[%ld] is %#x, expected %#x\n", i, packed[i], expected[i]);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
