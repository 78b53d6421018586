/* MPI_Wait returns an error for contiguous(MPI_CHAR) with layouts that differ between ranks and types of different sizes at the two ends (alltoallw, in_place, style=nonblocking).
 * ranks: 2
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *buffer = malloc(18);
  MPI_Datatype contiguous, types[2];
  int counts[2], places[2];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 18; i++) buffer[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_commit(&contiguous);
  memcpy(counts, (int[]){rank + 1, 2 - rank}, 2 * sizeof *counts);
  memcpy(places, (int[]){0, 16}, 2 * sizeof *places);
  if (rank == 0) memcpy(types, (MPI_Datatype[]){contiguous, MPI_CHAR}, 2 * sizeof *types);
  else memcpy(types, (MPI_Datatype[]){MPI_CHAR, contiguous}, 2 * sizeof *types);
  MPI_Ialltoallw(MPI_IN_PLACE, NULL, NULL, NULL, buffer, counts, places, types, MPI_COMM_WORLD, &requests[0]);
  if (rank == 0) {
    if (MPI_Wait(&requests[0], &statuses[0]) != MPI_SUCCESS)
      fputs("MPI_Wait returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  } else MPI_Wait(&requests[0], &statuses[0]);
  MPI_Type_free(&contiguous);
  free(buffer);
  MPI_Finalize();
  return wrong;
}
