/* MPI_Pack or MPI_Unpack gives wrong data for contiguous(subarray(resized(MPI_CHAR))) with a negative extent.
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x05, 0x03, 0x81, 0x87, 0x05, 0x03};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype resized, subarray, contiguous;
  unsigned char *source = malloc(7), *packed = NULL, *target = malloc(6);
  int room = -1, position = 0, unpacked = 0;
  MPI_Type_create_resized(MPI_CHAR, 0, -1, &resized);
  MPI_Type_create_subarray(1, (int[]){2}, (int[]){1}, (int[]){1}, MPI_ORDER_C, resized, &subarray);
  MPI_Type_contiguous(3, subarray, &contiguous);
  MPI_Type_commit(&contiguous);
  for (long i = 0; i < 7; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_size(2, contiguous, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  MPI_Pack(source + 5, 2, contiguous, packed, room, &position, MPI_COMM_WORLD);
  memset(target, 0xfe, 6);
  MPI_Unpack(packed, position, &unpacked, target, 6, MPI_CHAR, MPI_COMM_WORLD);
  for (long i = 0; i < 6; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&contiguous);
  MPI_Type_free(&subarray);
  MPI_Type_free(&resized);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
