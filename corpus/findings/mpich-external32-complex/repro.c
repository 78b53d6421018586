/* MPI_Pack_external gives wrong data for MPI_COMPLEX.
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x84, 0x03, 0x02, 0x81, 0x08, 0x87, 0x06, 0x05};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(8), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  for (long i = 0; i < 8; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_external_size("external32", 1, MPI_COMPLEX, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, MPI_COMPLEX, packed, room, &position);
  for (long i = 0; i < 8; i++)
    if (packed[i] != expected[i])
      wrong = 1, fprintf(stderr, "packed[%ld] is %#x, expected %#x\n", i, packed[i], expected[i]);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
