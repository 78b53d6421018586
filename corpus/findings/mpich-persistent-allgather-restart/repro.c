/* MPI_Allgather_init gives wrong data with two ranks (allgather, rounds, style=persistent).
 * ranks: 2
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x0c, 0xb1};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(1), *target = malloc(2);
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 1; i++) source[i] = (i + 37 * rank + 200) % 113 + ((i + 37 * rank + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Allgather_init(source, 1, MPI_CHAR, target, 1, MPI_CHAR, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  for (int k = 0; k < 2; k++) {
    for (long i = 0; i < 1; i++) source[i] = (i + 37 * rank + 11 * k) % 113 + ((i + 37 * rank + 11 * k) % 3 ? 1 : 129);
    memset(target, 0xfe, 2);
    MPI_Start(&requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
  }
  if (rank == 0) {
    for (long i = 0; i < 2; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Request_free(&requests[0]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
