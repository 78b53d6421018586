/* MPI_Pack or MPI_Unpack gives wrong data for struct(MPI_INT) with a stride that the element size does not divide.
 * ranks: 1
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0x03, 0x84, 0x05, 0x06, 0x87, 0x08, 0x06, 0x87, 0x08, 0x09};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype record;
  unsigned char *source = malloc(9), *packed = NULL, *target = malloc(12);
  int room = -1, position = 0, unpacked = 0;
  MPI_Type_create_struct(2, (int[]){2, 1}, (MPI_Aint[]){0, 5}, (MPI_Datatype[]){MPI_INT, MPI_INT}, &record);
  MPI_Type_commit(&record);
  for (long i = 0; i < 9; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_size(1, record, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  MPI_Pack(source, 1, record, packed, room, &position, MPI_COMM_WORLD);
  memset(target, 0xfe, 12);
  MPI_Unpack(packed, position, &unpacked, target, 3, MPI_INT, MPI_COMM_WORLD);
  for (long i = 0; i < 12; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&record);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
