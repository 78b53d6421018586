/* MPI_Ialltoallv gives wrong data with four ranks and more than 256 bytes (alltoallv, in_place, style=nonblocking, uneven).
 * ranks: 4
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xd9, 0x5a, 0x5b, 0xdc, 0x5d, 0x5e, 0xdf, 0x60, 0x61, 0xe2, 0x63, 0x64, 0xe5, 0x66, 0x67,
    0xe8};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *buffer = NULL;
  int counts[4], places[4];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  buffer = malloc((int[]){9216, 6144, 9216, 10752}[rank]);
  for (long i = 0; i < (int[]){9216, 6144, 9216,
      10752}[rank]; i++) buffer[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memcpy(counts, (int[]){(int[]){1536, 0, 3072, 4608}[rank], (int[]){0, 0, 4608, 1536}[rank], (int[]){3072, 4608, 0,
      1536}[rank], (int[]){4608, 1536, 1536, 3072}[rank]}, 4 * sizeof *counts);
  memcpy(places, (int[]){0, (int[]){1536, 0, 3072, 4608}[rank], (int[]){1536, 0, 7680, 6144}[rank], (int[]){4608, 4608,
      7680, 7680}[rank]}, 4 * sizeof *places);
  MPI_Ialltoallv(MPI_IN_PLACE, NULL, NULL, MPI_CHAR, buffer, counts, places, MPI_CHAR, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  if (rank == 3) {
    for (long i = 0; i < 16; i++)
      if (buffer[i] != expected[i])
        wrong = 1, fprintf(stderr, "buffer[%ld] is %#x, expected %#x\n", i, buffer[i], expected[i]);
  }
  free(buffer);
  MPI_Finalize();
  return wrong;
}
