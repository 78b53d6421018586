/* MPI_Pack or MPI_Unpack gives wrong data for struct(resized(MPI_CHAR), MPI_CHAR) with more than 4 KiB and a nonzero lower bound.
 * ranks: 1
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xad, 0xb0};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype resized, record;
  unsigned char *source = malloc(8071), *packed = NULL, *target = malloc(8066);
  int room = -1, position = 0, unpacked = 0;
  MPI_Type_create_resized(MPI_CHAR, 2, 1, &resized);
  MPI_Type_create_struct(2, (int[]){8065, 1}, (MPI_Aint[]){3, 8070}, (MPI_Datatype[]){resized, MPI_CHAR}, &record);
  MPI_Type_commit(&record);
  for (long i = 0; i < 8071; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_size(1, record, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  MPI_Pack(source, 1, record, packed, room, &position, MPI_COMM_WORLD);
  memset(target, 0xfe, 8066);
  MPI_Unpack(packed, position, &unpacked, target, 8066, MPI_CHAR, MPI_COMM_WORLD);
  for (long i = 0; i < 2; i++)
    if (target[8064 + i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 8064 + i, target[8064 + i], expected[i]);
  MPI_Type_free(&record);
  MPI_Type_free(&resized);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
