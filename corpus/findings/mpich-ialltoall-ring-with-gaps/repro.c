/* MPI_Ialltoall gives wrong data for resized(MPI_CHAR) with two ranks (alltoall, style=nonblocking) under MPIR_CVAR_IALLTOALL_INTRA_ALGORITHM=tsp_ring.
 * ranks: 2
 * env: MPIR_CVAR_IALLTOALL_INTRA_ALGORITHM=tsp_ring
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x02, 0xfe, 0x27};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(2), *target = malloc(3);
  MPI_Datatype resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 3);
  MPI_Type_create_resized(MPI_CHAR, 0, 2, &resized);
  MPI_Type_commit(&resized);
  MPI_Ialltoall(source, 1, MPI_CHAR, target, 1, resized, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  if (rank == 1) {
    for (long i = 0; i < 3; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Type_free(&resized);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
