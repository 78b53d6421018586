/* MPI_Scatter_init gives wrong data with two ranks (rounds, scatter, style=persistent).
 * ranks: 2
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x8d};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(2);
    target = malloc(1);
    for (long i = 0; i < 2; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
    memset(target, 0xfe, 1);
    MPI_Scatter_init(source, 1, MPI_CHAR, target, 1, MPI_CHAR, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    for (int k = 0; k < 2; k++) {
      for (long i = 0; i < 2; i++) source[i] = (i + 11 * k) % 113 + ((i + 11 * k) % 3 ? 1 : 129);
      memset(target, 0xfe, 1);
      MPI_Start(&requests[0]);
      MPI_Wait(&requests[0], &statuses[0]);
    }
    MPI_Request_free(&requests[0]);
    free(source), free(target);
  } else {
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Scatter_init(NULL, 1, MPI_CHAR, target, 1, MPI_CHAR, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    memset(target, 0xfe, 1);
    MPI_Start(&requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    memset(target, 0xfe, 1);
    MPI_Start(&requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    for (long i = 0; i < 1; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
    MPI_Request_free(&requests[0]);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
