/* MPI_Wait hangs for resized(MPI_CHAR) with a negative extent (alltoallw, style=nonblocking).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(18), *target = malloc(18);
  MPI_Datatype resized, types[2], types_2[2];
  int counts[2], places[2], counts_2[2], places_2[2];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 18; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 18);
  MPI_Type_create_resized(MPI_CHAR, 0, -1, &resized);
  MPI_Type_commit(&resized);
  memcpy(counts, (int[]){2, 2}, 2 * sizeof *counts);
  memcpy(places, (int[]){1, 17}, 2 * sizeof *places);
  memcpy(types, (MPI_Datatype[]){resized, resized}, 2 * sizeof *types);
  memcpy(counts_2, (int[]){2, 2}, 2 * sizeof *counts_2);
  memcpy(places_2, (int[]){0, 16}, 2 * sizeof *places_2);
  memcpy(types_2, (MPI_Datatype[]){MPI_CHAR, MPI_CHAR}, 2 * sizeof *types_2);
  MPI_Ialltoallw(source, counts, places, types, target, counts_2, places_2, types_2, MPI_COMM_WORLD, &requests[0]);
  if (rank == 0) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&resized);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
