/* MPI_Allreduce crashes for indexed_block(MPI_CHAR) with two ranks and a negative displacement (allreduce, op=user).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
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
  unsigned char *source = malloc(2), *target = malloc(2);
  MPI_Datatype indexed_block;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Op_create(combine, 1, &op);
  for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Type_create_indexed_block(1, 1, (int[]){-1}, MPI_CHAR, &indexed_block);
  MPI_Type_commit(&indexed_block);
  if (rank == 0) fputs("expected MPI_Allreduce to return\n", stderr);
  MPI_Allreduce(source + 1, target + 1, 2, indexed_block, op, MPI_COMM_WORLD);
  MPI_Op_free(&op);
  MPI_Type_free(&indexed_block);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
