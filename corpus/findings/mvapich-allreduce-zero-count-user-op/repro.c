/* MPI_Allreduce aborts with two ranks and no data (allreduce, op=user_ordered).
 * ranks: 2
 * env:
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static void combine(void *in, void *inout, int *count, MPI_Datatype *type) {
  static const long entries[][2] = {{0, 1}}; /* From byte, to byte. */
  unsigned char *a = in, *b = inout;
  for (long at = 0, left = *count; left > 0; at += 1, left--)
    for (int e = 0; e < 1; e++)
      for (long i = at + entries[e][0]; i < at + entries[e][1]; i++) b[i] = a[i] % 2 ? a[i] - b[i] : a[i] + b[i];
  (void)type;
}

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Op op;
  unsigned char *source = malloc(0), *target = malloc(0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Op_create(combine, 0, &op);
  if (rank == 0) fputs("expected MPI_Allreduce to return\n", stderr);
  MPI_Allreduce(source, target, 0, MPI_CHAR, op, MPI_COMM_WORLD);
  MPI_Op_free(&op);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
