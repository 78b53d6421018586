/* MPI_Ialltoallw crashes (alltoallw, cart, style=nonblocking).
 * ranks: 1
 * env:
 * seen on: Open MPI 4.1.4 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Comm grid;
  unsigned char *source = malloc(1), *target = malloc(1);
  int counts[1], places[1], counts_2[1], places_2[1];
  MPI_Datatype types[1], types_2[1];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){1}, (int[]){0}, 0, &grid);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  memcpy(counts, (int[]){1}, 1 * sizeof *counts);
  memcpy(places, (int[]){0}, 1 * sizeof *places);
  memcpy(types, (MPI_Datatype[]){MPI_CHAR}, 1 * sizeof *types);
  memcpy(counts_2, (int[]){1}, 1 * sizeof *counts_2);
  memcpy(places_2, (int[]){0}, 1 * sizeof *places_2);
  memcpy(types_2, (MPI_Datatype[]){MPI_CHAR}, 1 * sizeof *types_2);
  fputs("expected MPI_Ialltoallw to return\n", stderr);
  MPI_Ialltoallw(source, counts, places, types, target, counts_2, places_2, types_2, grid, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Comm_free(&grid);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
