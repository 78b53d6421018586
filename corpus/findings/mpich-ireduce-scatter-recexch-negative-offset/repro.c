/* MPI_Wait crashes for indexed_block(MPI_CHAR) with two ranks and a negative displacement (op=user, reduce_scatter, style=nonblocking) under MPIR_CVAR_IREDUCE_SCATTER_INTRA_ALGORITHM=tsp_recexch.
 * ranks: 2
 * env: MPIR_CVAR_IREDUCE_SCATTER_INTRA_ALGORITHM=tsp_recexch
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void combine(void *in, void *inout, int *count, MPI_Datatype *type) {
  static const long entries[][2] = {{-1, 0}}; /* From byte, to byte. */
  unsigned char *a = in, *b = inout;
  for (long at = 0, left = *count; left > 0; at += 1, left--)
    for (int e = 0; e < 1; e++)
      for (long i = at + entries[e][0]; i < at + entries[e][1]; i++) b[i] = a[i] + b[i];
  (void)type;
}

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Op op;
  unsigned char *source = malloc(2), *target = malloc(1);
  int counts[2];
  MPI_Datatype indexed_block;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Op_create(combine, 1, &op);
  for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  memcpy(counts, (int[]){1, 1}, 2 * sizeof *counts);
  MPI_Type_create_indexed_block(1, 1, (int[]){-1}, MPI_CHAR, &indexed_block);
  MPI_Type_commit(&indexed_block);
  MPI_Ireduce_scatter(source + 1, target + 1, counts, indexed_block, op, MPI_COMM_WORLD, &requests[0]);
  if (rank == 0) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Op_free(&op);
  MPI_Type_free(&indexed_block);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
