/* MPI_Pack_external gives a wrong position for MPI_LONG.
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
  MPI_Pack_external("external32", source, 1, MPI_LONG, packed, room, &position);
  if (position != 4)
    wrong = 1, fprintf(stderr, "position is %lld, expected 4\n", (long long)position);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
