/* MPI_Unpack_external aborts for struct(MPI_CHAR, contiguous(MPI_CHAR)) with a count of 0 among other data and an empty type.
 * ranks: 1
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x03, 0x84, 0x06};
static const int expected_2[] = {0x81, 0xfe, 0x03, 0x84, 0xfe, 0x06};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype contiguous, record;
  MPI_Aint lb = -1, extent = -1, room = -1, position = 0, unpacked = 0;
  unsigned char *source = malloc(6), *packed = NULL, *target = malloc(0), *target_2 = malloc(6);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){0, 2, 0}, (MPI_Datatype[]){MPI_CHAR, MPI_CHAR, contiguous},
      &record);
  MPI_Type_get_extent(record, &lb, &extent);
  /* Libraries may differ here. What follows holds for any that gives this answer. */
  if (extent != 3) return MPI_Finalize();
  MPI_Type_commit(&record);
  for (long i = 0; i < 6; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_external_size("external32", 2, record, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 2, record, packed, room, &position);
  for (long i = 0; i < 4; i++)
    if (packed[i] != expected[i])
      wrong = 1, fprintf(stderr, "packed[%ld] is %#x, expected %#x\n", i, packed[i], expected[i]);
  memset(target_2, 0xfe, 6);
  fputs("expected MPI_Unpack_external to return\n", stderr);
  MPI_Unpack_external("external32", packed, position, &unpacked, target, 0, record);
  MPI_Unpack_external("external32", packed, position, &unpacked, target_2, 2, record);
  for (long i = 0; i < 6; i++)
    if (target_2[i] != expected_2[i])
      wrong = 1, fprintf(stderr, "target_2[%ld] is %#x, expected %#x\n", i, target_2[i], expected_2[i]);
  MPI_Type_free(&record);
  MPI_Type_free(&contiguous);
  free(source), free(packed), free(target), free(target_2);
  MPI_Finalize();
  return wrong;
}
