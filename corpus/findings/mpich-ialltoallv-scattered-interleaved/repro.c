/* MPI_Ialltoallv gives wrong data for resized(vector(contiguous(MPI_CHAR))) with two ranks and overlapping or interleaved entries (alltoallv, style=nonblocking) under MPIR_CVAR_IALLTOALLV_INTRA_ALGORITHM=tsp_scattered.
 * ranks: 2
 * env: MPIR_CVAR_IALLTOALLV_INTRA_ALGORITHM=tsp_scattered
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0x26, 0x27, 0x03, 0x84, 0xa8, 0x29};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(8), *target = malloc(8);
  int counts[2], places[2], counts_2[2], places_2[2];
  MPI_Datatype contiguous, vector, resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 8; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 8);
  memcpy(counts, (int[]){4, 4}, 2 * sizeof *counts);
  memcpy(places, (int[]){0, 4}, 2 * sizeof *places);
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_vector(2, 1, 2, contiguous, &vector);
  MPI_Type_create_resized(vector, 0, 2, &resized);
  MPI_Type_commit(&resized);
  memcpy(counts_2, (int[]){1, 1}, 2 * sizeof *counts_2);
  memcpy(places_2, (int[]){0, 1}, 2 * sizeof *places_2);
  MPI_Ialltoallv(source, counts, places, MPI_CHAR, target, counts_2, places_2, resized, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  if (rank == 0) {
    for (long i = 0; i < 8; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Type_free(&resized);
  MPI_Type_free(&vector);
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
