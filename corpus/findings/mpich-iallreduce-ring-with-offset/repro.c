/* MPI_Request_free crashes for indexed_block(MPI_CHAR) with more than 4 KiB and a nonzero lower bound (allreduce, op=user, style=persistent) under MPIR_CVAR_IALLREDUCE_INTRA_ALGORITHM=tsp_ring.
 * ranks: 1
 * env: MPIR_CVAR_IALLREDUCE_INTRA_ALGORITHM=tsp_ring
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void combine(void *in, void *inout, int *count, MPI_Datatype *type) {
  static const long entries[][2] = {{2, 4}}; /* From byte, to byte. */
  unsigned char *a = in, *b = inout;
  for (long at = 0, left = *count; left > 0; at += 2, left--)
    for (int e = 0; e < 1; e++)
      for (long i = at + entries[e][0]; i < at + entries[e][1]; i++) b[i] = a[i] + b[i];
  (void)type;
}

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Op op;
  unsigned char *source = malloc(4218), *target = malloc(4218);
  MPI_Datatype indexed_block;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Op_create(combine, 1, &op);
  for (long i = 0; i < 4218; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 4218);
  MPI_Type_create_indexed_block(2, 1, (int[]){2, 3}, MPI_CHAR, &indexed_block);
  MPI_Type_commit(&indexed_block);
  MPI_Allreduce_init(source, target, 2108, indexed_block, op, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  for (long i = 0; i < 4218; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 4218);
  MPI_Start(&requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  fputs("expected MPI_Request_free to return\n", stderr);
  MPI_Request_free(&requests[0]);
  MPI_Op_free(&op);
  MPI_Type_free(&indexed_block);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
