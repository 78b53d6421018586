/* MPI_Pack_external gives wrong data for struct(MPI_SHORT, MPI_CHAR).
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x02, 0x81, 0x03};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype record;
  unsigned char *source = malloc(3), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2}, (MPI_Datatype[]){MPI_SHORT, MPI_CHAR}, &record);
  MPI_Type_commit(&record);
  for (long i = 0; i < 3; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_external_size("external32", 1, record, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, record, packed, room, &position);
  for (long i = 0; i < 3; i++)
    if (packed[i] != expected[i])
      wrong = 1, fprintf(stderr, "packed[%ld] is %#x, expected %#x\n", i, packed[i], expected[i]);
  MPI_Type_free(&record);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
