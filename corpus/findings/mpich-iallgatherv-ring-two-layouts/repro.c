/* MPI_Iallgatherv gives wrong data for vector(MPI_DOUBLE) with layouts that differ between ranks and types of different sizes at the two ends (allgatherv, style=nonblocking, uneven).
 * ranks: 3
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xa3, 0x24, 0x25, 0xa6, 0x27, 0x28, 0xa9, 0x2a, 0x2b, 0xac, 0x2d, 0x2e, 0xaf, 0x30, 0x31,
    0xb2};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  int counts[3], places[3];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Datatype vector;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  source = malloc((int[]){32256, 21504, 32256}[rank]);
  target = malloc((int[]){86016, 159744, 86016}[rank]);
  for (long i = 0; i < (int[]){32256, 21504,
      32256}[rank]; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, (int[]){86016, 159744, 86016}[rank]);
  if (rank == 1) {
    MPI_Type_vector(7, 1, 2, MPI_DOUBLE, &vector);
    MPI_Type_commit(&vector);
  }
  memcpy(counts, (int[]){(int[]){4032, 576, 4032}[rank], (int[]){2688, 384, 2688}[rank], (int[]){4032, 576,
      4032}[rank]}, 3 * sizeof *counts);
  memcpy(places, (int[]){0, (int[]){4032, 576, 4032}[rank], (int[]){6720, 960, 6720}[rank]}, 3 * sizeof *places);
  if (rank != 1) {
    MPI_Iallgatherv(source, 4032, MPI_DOUBLE, target, counts, places, MPI_DOUBLE, MPI_COMM_WORLD, &requests[0]);
  } else MPI_Iallgatherv(source, 2688, MPI_DOUBLE, target, counts, places, vector, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  if (rank == 1) MPI_Type_free(&vector);
  else if (rank == 2) {
    for (long i = 0; i < 16; i++)
      if (target[21504 + i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 21504 + i, target[21504 + i], expected[i]);
  }
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
