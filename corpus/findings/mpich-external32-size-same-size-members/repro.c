/* MPI_Pack_external_size crashes for struct(MPI_CHAR, MPI_BYTE).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype record;
  unsigned char *source = NULL, *packed = NULL;
  MPI_Aint room = -1, position = -1;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 1}, (MPI_Datatype[]){MPI_CHAR, MPI_BYTE}, &record);
  MPI_Type_commit(&record);
  source = malloc(2);
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  fputs("expected MPI_Pack_external_size to return\n", stderr);
  MPI_Pack_external_size("external32", 1, record, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  position = 0;
  MPI_Pack_external("external32", source, 1, record, packed, room, &position);
  for (long i = 0; i < 2; i++)
    if (packed[i] != expected[i])
      wrong = 1, fprintf(stderr, "packed[%ld] is %#x, expected %#x\n", i, packed[i], expected[i]);
  MPI_Type_free(&record);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
