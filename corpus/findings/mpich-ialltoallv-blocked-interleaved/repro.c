/* MPI_Ialltoallv gives wrong data for resized(vector(MPI_CHAR)) with overlapping or interleaved entries (alltoallv, gap, style=nonblocking) under MPIR_CVAR_IALLTOALLV_INTRA_ALGORITHM=tsp_blocked.
 * ranks: 1
 * env: MPIR_CVAR_IALLTOALLV_INTRA_ALGORITHM=tsp_blocked
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xfe, 0x03, 0xfe, 0x84};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(4), *target = malloc(4);
  int counts[1], places[1], counts_2[1], places_2[1];
  MPI_Datatype vector, resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 4; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 4);
  memcpy(counts, (int[]){2}, 1 * sizeof *counts);
  memcpy(places, (int[]){2}, 1 * sizeof *places);
  MPI_Type_vector(2, 1, 2, MPI_CHAR, &vector);
  MPI_Type_create_resized(vector, 0, 1, &resized);
  MPI_Type_commit(&resized);
  memcpy(counts_2, (int[]){1}, 1 * sizeof *counts_2);
  memcpy(places_2, (int[]){1}, 1 * sizeof *places_2);
  MPI_Ialltoallv(source, counts, places, MPI_CHAR, target, counts_2, places_2, resized, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  for (long i = 0; i < 4; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&resized);
  MPI_Type_free(&vector);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
