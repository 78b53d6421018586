/* MPI_Ibcast gives wrong data with four ranks (bcast, comm.parts, intercomm, root).
 * ranks: 4
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x26};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  unsigned char *source = NULL, *target = NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, (int[]){0, 0, 1, 1}[rank], 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
  MPI_Intercomm_create(half, 0, bridge, (int[]){2, 2, 0, 0}[rank], 0, &inter);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  if (rank == 0) MPI_Ibcast(NULL, 0, MPI_CHAR, MPI_PROC_NULL, inter, &requests[0]);
  else if (rank == 1) {
    source = malloc(1);
    for (long i = 0; i < 1; i++) source[i] = (i + 37) % 113 + ((i + 37) % 3 ? 1 : 129);
    MPI_Ibcast(source, 1, MPI_CHAR, MPI_ROOT, inter, &requests[0]);
  } else {
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Ibcast(target, 1, MPI_CHAR, 1, inter, &requests[0]);
  }
  MPI_Wait(&requests[0], &statuses[0]);
  if (rank == 2) {
    for (long i = 0; i < 1; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Comm_free(&inter);
  if (rank == 1) free(source);
  else if (rank >= 2) free(target);
  MPI_Finalize();
  return wrong;
}
