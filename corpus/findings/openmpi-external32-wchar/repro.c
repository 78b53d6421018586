/* MPI_Pack_external gives a wrong position for MPI_WCHAR.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(4), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  for (long i = 0; i < 4; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(wchar_t){(i % 251 + 2) * 211}, 4);
  MPI_Pack_external_size("external32", 1, MPI_WCHAR, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, MPI_WCHAR, packed, room, &position);
  if (position != 2)
    wrong = 1, fprintf(stderr, "position is %lld, expected 2\n", (long long)position);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
