/* MPI_Iscatterv returns an error with two ranks (ignored=null, scatterv, style=nonblocking).
 * ranks: 2
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  int counts[2], places[2];
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (rank == 0) {
    source = malloc(2);
    target = malloc(1);
    for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    memset(target, 0xfe, 1);
    memcpy(counts, (int[]){1, 1}, 2 * sizeof *counts);
    memcpy(places, (int[]){0, 1}, 2 * sizeof *places);
    MPI_Iscatterv(source, counts, places, MPI_CHAR, target, 1, MPI_CHAR, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Wait(&requests[0], &statuses[0]);
    free(source), free(target);
  } else {
    target = malloc(1);
    memset(target, 0xfe, 1);
    if (MPI_Iscatterv(NULL, NULL, NULL, MPI_DATATYPE_NULL, target, 1, MPI_CHAR, 0, MPI_COMM_WORLD,
        &requests[0]) != MPI_SUCCESS)
      fputs("MPI_Iscatterv returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Wait(&requests[0], &statuses[0]);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
