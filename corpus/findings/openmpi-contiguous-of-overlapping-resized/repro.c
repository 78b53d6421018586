/* MPI_Pack or MPI_Unpack gives wrong data for contiguous(resized(contiguous(MPI_CHAR))) with overlapping or interleaved entries.
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0x02, 0x03};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype contiguous, resized, contiguous_2;
  unsigned char *source = malloc(3), *packed = NULL, *target = malloc(4);
  int room = -1, position = 0, unpacked = 0;
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 1, &resized);
  MPI_Type_contiguous(2, resized, &contiguous_2);
  MPI_Type_commit(&contiguous_2);
  for (long i = 0; i < 3; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_size(1, contiguous_2, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  MPI_Pack(source, 1, contiguous_2, packed, room, &position, MPI_COMM_WORLD);
  memset(target, 0xfe, 4);
  MPI_Unpack(packed, position, &unpacked, target, 4, MPI_CHAR, MPI_COMM_WORLD);
  for (long i = 0; i < 4; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&contiguous_2);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
