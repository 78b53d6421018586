/* MPI_Iallgather gives wrong data for indexed_block(MPI_CHAR) with a nonzero lower bound (allgather, style=nonblocking) under MPIR_CVAR_IALLGATHER_INTRA_ALGORITHM=tsp_recexch_doubling.
 * ranks: 1
 * env: MPIR_CVAR_IALLGATHER_INTRA_ALGORITHM=tsp_recexch_doubling
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xfe, 0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(1), *target = malloc(2);
  MPI_Datatype indexed_block;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_CHAR, &indexed_block);
  MPI_Type_commit(&indexed_block);
  MPI_Iallgather(source, 1, MPI_CHAR, target, 1, indexed_block, MPI_COMM_WORLD, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  for (long i = 0; i < 2; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&indexed_block);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
