/* MPI_Precv_init gives wrong data for contiguous(MPI_CHAR) with types of different sizes at the two ends (send=partitioned).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.10 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(2), *target = malloc(2);
  MPI_Request requests[2];
  MPI_Datatype contiguous;
  MPI_Status statuses[2];
  for (long i = 0; i < 2; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Precv_init(target, 1, 2, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_commit(&contiguous);
  MPI_Psend_init(source, 1, 1, contiguous, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Start(&requests[0]);
  MPI_Start(&requests[1]);
  MPI_Pready(0, requests[1]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Wait(&requests[1], &statuses[1]);
  for (long i = 0; i < 2; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
