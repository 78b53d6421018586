/* MPI_Pack_external gives wrong data for MPI_REAL16.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.10 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x90, 0x0f, 0x0e, 0x8d, 0x0c, 0x0b, 0x8a, 0x09, 0x08, 0x87, 0x06, 0x05, 0x84, 0x03, 0x02,
    0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(16), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  for (long i = 0; i < 16; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_external_size("external32", 1, MPI_REAL16, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, MPI_REAL16, packed, room, &position);
  for (long i = 0; i < 16; i++)
    if (packed[i] != expected[i])
      wrong = 1, fprintf(stderr, "packed[%ld] is %#x, expected %#x\n", i, packed[i], expected[i]);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
