/* MPI_Pack or MPI_Unpack gives wrong data for vector(MPI_REAL16).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0x03, 0x84, 0x05, 0x06, 0x87, 0x08, 0x09, 0x8a, 0x0b, 0x0c, 0x8d, 0x0e, 0x0f,
    0x90, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0xfe, 0x11, 0x12,
    0x93, 0x14, 0x15, 0x96, 0x17, 0x18, 0x99, 0x1a, 0x1b, 0x9c, 0x1d, 0x1e, 0x9f, 0x20};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(32), *packed = NULL, *target = malloc(48);
  int room = -1, position = 0, unpacked = 0;
  MPI_Datatype vector;
  for (long i = 0; i < 32; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_size(2, MPI_REAL16, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  MPI_Pack(source, 2, MPI_REAL16, packed, room, &position, MPI_COMM_WORLD);
  MPI_Type_vector(2, 1, 2, MPI_REAL16, &vector);
  MPI_Type_commit(&vector);
  memset(target, 0xfe, 48);
  MPI_Unpack(packed, position, &unpacked, target, 1, vector, MPI_COMM_WORLD);
  for (long i = 0; i < 48; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&vector);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
