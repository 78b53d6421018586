/* MPI_Ialltoall gives wrong data for resized(vector(MPI_CHAR)) with two ranks and overlapping or interleaved entries (alltoall, style=nonblocking) under MPIR_CVAR_IALLTOALL_INTRA_ALGORITHM=tsp_scattered.
 * ranks: 2
 * env: MPIR_CVAR_IALLTOALL_INTRA_ALGORITHM=tsp_scattered
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x26, 0x02, 0x27};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(4), *target = malloc(4);
  MPI_Datatype vector, resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 4; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 4);
  MPI_Type_vector(2, 1, 2, MPI_CHAR, &vector);
  MPI_Type_create_resized(vector, 0, 1, &resized);
  MPI_Type_commit(&resized);
  MPI_Ialltoall(source, 2, MPI_CHAR, target, 1, resized, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  if (rank == 0) {
    for (long i = 0; i < 4; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Type_free(&resized);
  MPI_Type_free(&vector);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
