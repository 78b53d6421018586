/* MPI_Pack_external_size crashes for contiguous(MPI_CHAR) with an empty type.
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
  MPI_Datatype contiguous;
  unsigned char *source = malloc(0), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_commit(&contiguous);
  fputs("expected MPI_Pack_external_size to return\n", stderr);
  MPI_Pack_external_size("external32", 0, contiguous, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 0, contiguous, packed, room, &position);
  MPI_Type_free(&contiguous);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
