/* MPI_Reduce gives wrong data with two ranks (op=user_ordered, reduce) under MPIR_CVAR_REDUCE_INTRA_ALGORITHM=osu_knomial.
 * ranks: 2
 * env: MPIR_CVAR_REDUCE_INTRA_ALGORITHM=osu_knomial
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void combine(void *in, void *inout, int *count, MPI_Datatype *type) {
  static const long entries[][2] = {{0, 1}}; /* From byte, to byte. */
  unsigned char *a = in, *b = inout;
  for (long at = 0, left = *count; left > 0; at += 1, left--)
    for (int e = 0; e < 1; e++)
      for (long i = at + entries[e][0]; i < at + entries[e][1]; i++) b[i] = a[i] % 2 ? a[i] - b[i] : a[i] + b[i];
  (void)type;
}

static const int expected[] = {0x5b};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Op op;
  unsigned char *source = malloc(1), *target = NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Op_create(combine, 0, &op);
  if (rank == 0) target = malloc(1);
  for (long i = 0; i < 1; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  if (rank == 0) {
    memset(target, 0xfe, 1);
    MPI_Reduce(source, target, 1, MPI_CHAR, op, 0, MPI_COMM_WORLD);
    for (long i = 0; i < 1; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  } else MPI_Reduce(source, NULL, 1, MPI_CHAR, op, 0, MPI_COMM_WORLD);
  MPI_Op_free(&op);
  if (rank == 0) free(source), free(target);
  else free(source);
  MPI_Finalize();
  return wrong;
}
