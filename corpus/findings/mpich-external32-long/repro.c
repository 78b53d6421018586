/* MPI_Pack_external aborts for MPI_LONG.
 * ranks: 1
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xcb, 0xc1, 0x03, 0x20};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(8), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  for (long i = 0; i < 8; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(long){(i % 251 - 100) * 8765432}, 8);
  MPI_Pack_external_size("external32", 1, MPI_LONG, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  fputs("expected MPI_Pack_external to return\n", stderr);
  MPI_Pack_external("external32", source, 1, MPI_LONG, packed, room, &position);
  for (long i = 0; i < 4; i++)
    if (packed[i] != expected[i])
      wrong = 1, fprintf(stderr, "packed[%ld] is %#x, expected %#x\n", i, packed[i], expected[i]);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
