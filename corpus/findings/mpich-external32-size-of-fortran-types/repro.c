/* MPI_Pack_external_size gives too small a size for MPI_LOGICAL1.
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(1), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 0; i <= 0; i += 1) memset(source + i, 0, 1), source[i] = i % 3 == 0;
  MPI_Pack_external_size("external32", 1, MPI_LOGICAL1, &room);
  if (room < 1)
    wrong = 1, fprintf(stderr, "room is %lld, expected at least 1\n", (long long)room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, MPI_LOGICAL1, packed, room, &position);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
