/* MPI_Igather gives wrong data for MPI_SHORT_INT (gather, style=nonblocking).
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0xfe, 0xfe, 0x05, 0x06, 0x87, 0x08};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(8), *target = malloc(8);
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 8; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 8);
  MPI_Igather(source, 1, MPI_SHORT_INT, target, 1, MPI_SHORT_INT, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  for (long i = 0; i < 8; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
