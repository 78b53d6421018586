/* MPI_Pack or MPI_Unpack gives wrong data for contiguous(MPI_CHAR) with many types alive when run repeatedly.
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype crowd[625], contiguous;
  int size = -1, room = -1, position = -1, unpacked = -1;
  unsigned char *source = NULL, *packed = NULL, *target = NULL;
  memset(crowd, 0x5a, sizeof crowd);
  for (long run = 0; run < 2 && !wrong; run++) {
    for (int i = 0; i < 625; i++) {
      MPI_Type_contiguous(i + 1, MPI_CHAR, &crowd[i]);
      MPI_Type_commit(&crowd[i]);
    }
    for (int i = 0; i < 625; i++) MPI_Type_size(crowd[i], &size);
    MPI_Type_contiguous(1, MPI_CHAR, &contiguous);
    MPI_Type_commit(&contiguous);
    source = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Pack_size(1, contiguous, MPI_COMM_WORLD, &room);
    packed = malloc(room);
    position = 0;
    MPI_Pack(source, 1, contiguous, packed, room, &position, MPI_COMM_WORLD);
    target = malloc(1);
    memset(target, 0xfe, 1);
    unpacked = 0;
    MPI_Unpack(packed, position, &unpacked, target, 1, MPI_CHAR, MPI_COMM_WORLD);
    for (long i = 0; i < 1; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
    for (int i = 0; i < 625; i++) MPI_Type_free(&crowd[i]);
    MPI_Type_free(&contiguous);
    free(source), free(packed), free(target);
  }
  MPI_Finalize();
  return wrong;
}
