/* MPI_Pack or MPI_Unpack gives wrong data for struct(MPI_CHAR, contiguous(MPI_CHAR)) with an empty type.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x03};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype contiguous, record;
  MPI_Aint lb = -1, extent = -1;
  unsigned char *source = malloc(3), *packed = NULL, *target = malloc(2);
  int room = -1, position = 0, unpacked = 0;
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2}, (MPI_Datatype[]){MPI_CHAR, contiguous}, &record);
  MPI_Type_get_extent(record, &lb, &extent);
  /* Libraries may differ here. What follows holds for any that gives this answer. */
  if (extent != 2) return MPI_Finalize();
  MPI_Type_commit(&record);
  for (long i = 0; i < 3; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_size(2, record, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  MPI_Pack(source, 2, record, packed, room, &position, MPI_COMM_WORLD);
  memset(target, 0xfe, 2);
  MPI_Unpack(packed, position, &unpacked, target, 2, MPI_CHAR, MPI_COMM_WORLD);
  for (long i = 0; i < 2; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&record);
  MPI_Type_free(&contiguous);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
