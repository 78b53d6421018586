/* MPI_Allgatherv_init gives wrong data (allgatherv, gap, style=persistent) under MPIR_CVAR_IALLGATHERV_INTRA_ALGORITHM=tsp_brucks.
 * ranks: 1
 * env: MPIR_CVAR_IALLGATHERV_INTRA_ALGORITHM=tsp_brucks
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xfe, 0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(1), *target = malloc(2);
  int counts[1], places[1];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 1; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  memcpy(counts, (int[]){1}, 1 * sizeof *counts);
  memcpy(places, (int[]){1}, 1 * sizeof *places);
  MPI_Allgatherv_init(source, 1, MPI_CHAR, target, counts, places, MPI_CHAR, MPI_COMM_WORLD, MPI_INFO_NULL,
      &requests[0]);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Start(&requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  for (long i = 0; i < 2; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Request_free(&requests[0]);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
