/* MPI_Wait hangs with three ranks (comm.parts, intercomm, style=nonblocking, after:bcast).
 * ranks: 3
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter;
  unsigned char *source = NULL, *target = NULL;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, (int[]){0, 0, 1}[rank], 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
  MPI_Intercomm_create(half, 0, bridge, (int[]){2, 2, 0}[rank], 0, &inter);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  if (rank == 0) {
    source = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Ibcast(source, 1, MPI_CHAR, MPI_ROOT, inter, &requests[0]);
  } else if (rank == 1) MPI_Ibcast(NULL, 0, MPI_CHAR, MPI_PROC_NULL, inter, &requests[0]);
  else {
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Ibcast(target, 1, MPI_CHAR, 0, inter, &requests[0]);
  }
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Ibarrier(inter, &requests[0]);
  if (rank == 1) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Comm_free(&inter);
  if (rank == 0) free(source);
  else if (rank == 2) free(target);
  MPI_Finalize();
  return wrong;
}
