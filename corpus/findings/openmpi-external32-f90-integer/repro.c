/* MPI_Pack_external gives a wrong position for f90_integer_r10.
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
  MPI_Datatype f90_integer_r10;
  unsigned char *source = malloc(8), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  MPI_Type_create_f90_integer(10, &f90_integer_r10);
  for (long i = 0; i < 8; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_external_size("external32", 1, f90_integer_r10, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, f90_integer_r10, packed, room, &position);
  if (position != 8)
    wrong = 1, fprintf(stderr, "position is %lld, expected 8\n", (long long)position);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
