/* MPI_Unpack_external gives wrong data for vector(MPI_C_LONG_DOUBLE_COMPLEX).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xc0, 0x02, 0xc0, -1, -1, -1, -1, -1,
    -1}; /* -1: any */

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(64), *packed = NULL, *target = malloc(96);
  MPI_Aint room = -1, position = 0, unpacked = 0;
  MPI_Datatype vector;
  for (long i = 0; i < 64; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 0; i <= 48; i += 16) memcpy(source + i, &(long double){(i % 251 - 100) / 7.0L}, 10);
  MPI_Pack_external_size("external32", 2, MPI_C_LONG_DOUBLE_COMPLEX, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 2, MPI_C_LONG_DOUBLE_COMPLEX, packed, room, &position);
  MPI_Type_vector(2, 1, 2, MPI_C_LONG_DOUBLE_COMPLEX, &vector);
  MPI_Type_commit(&vector);
  memset(target, 0xfe, 96);
  MPI_Unpack_external("external32", packed, position, &unpacked, target, 1, vector);
  for (long i = 0; i < 16; i++)
    if (expected[i] >= 0 && target[16 + i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 16 + i, target[16 + i], expected[i]);
  MPI_Type_free(&vector);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
