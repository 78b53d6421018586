/* MPI_Unpack_external gives wrong data for MPI_2INT.
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0x03, 0x84, 0x05, 0x06, 0x87, 0x08};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(8), *packed = NULL, *target = malloc(8);
  MPI_Aint room = -1, position = 0, unpacked = 0;
  for (long i = 0; i < 8; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_external_size("external32", 1, MPI_2INT, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, MPI_2INT, packed, room, &position);
  memset(target, 0xfe, 8);
  MPI_Unpack_external("external32", packed, position, &unpacked, target, 1, MPI_2INT);
  for (long i = 0; i < 8; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
