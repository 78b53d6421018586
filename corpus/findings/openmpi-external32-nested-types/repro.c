/* MPI_Pack_external gives wrong data for contiguous(contiguous(MPI_INT)).
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x84, 0x03, 0x02, 0x81, 0x08, 0x87, 0x06, 0x05, 0x0c, 0x0b, 0x8a, 0x09, 0x90, 0x0f, 0x0e,
    0x8d};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype contiguous, contiguous_2;
  unsigned char *source = malloc(16), *packed = NULL;
  MPI_Aint room = -1, position = 0;
  MPI_Type_contiguous(2, MPI_INT, &contiguous);
  MPI_Type_contiguous(2, contiguous, &contiguous_2);
  MPI_Type_commit(&contiguous_2);
  for (long i = 0; i < 16; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_external_size("external32", 1, contiguous_2, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, contiguous_2, packed, room, &position);
  for (long i = 0; i < 16; i++)
    if (packed[i] != expected[i])
      wrong = 1, fprintf(stderr, "packed[%ld] is %#x, expected %#x\n", i, packed[i], expected[i]);
  MPI_Type_free(&contiguous_2);
  MPI_Type_free(&contiguous);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
