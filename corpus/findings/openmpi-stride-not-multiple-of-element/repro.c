/* MPI_Pack or MPI_Unpack gives wrong data for hvector(MPI_C_FLOAT_COMPLEX) with a stride that the element size does not divide.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0x03, 0x84, 0x05, 0x06, 0x87, 0x08, 0x8d, 0x0e, 0x0f, 0x90, 0x11, 0x12, 0x93,
    0x14};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype hvector;
  unsigned char *source = malloc(20), *packed = NULL, *target = malloc(16);
  int room = -1, position = 0, unpacked = 0;
  MPI_Type_create_hvector(2, 1, 12, MPI_C_FLOAT_COMPLEX, &hvector);
  MPI_Type_commit(&hvector);
  for (long i = 0; i < 20; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_size(1, hvector, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  MPI_Pack(source, 1, hvector, packed, room, &position, MPI_COMM_WORLD);
  memset(target, 0xfe, 16);
  MPI_Unpack(packed, position, &unpacked, target, 2, MPI_C_FLOAT_COMPLEX, MPI_COMM_WORLD);
  for (long i = 0; i < 16; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&hvector);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
