/* MPI_Pack or MPI_Unpack gives wrong data for struct(vector(MPI_CHAR), MPI_CHAR) with overlapping or interleaved entries.
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x81, 0x03};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype vector, record;
  unsigned char *source = malloc(3), *packed = NULL, *target = malloc(3);
  int room = -1, position = 0, unpacked = 0;
  MPI_Type_vector(2, 1, 0, MPI_CHAR, &vector);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2}, (MPI_Datatype[]){vector, MPI_CHAR}, &record);
  MPI_Type_commit(&record);
  for (long i = 0; i < 3; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_size(1, record, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  MPI_Pack(source, 1, record, packed, room, &position, MPI_COMM_WORLD);
  memset(target, 0xfe, 3);
  MPI_Unpack(packed, position, &unpacked, target, 3, MPI_CHAR, MPI_COMM_WORLD);
  for (long i = 0; i < 3; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&record);
  MPI_Type_free(&vector);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
