/* MPI_Reduce crashes for resized(MPI_CHAR) with a negative extent (op=user, reduce).
 * ranks: 2
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void combine(void *in, void *inout, int *count, MPI_Datatype *type) {
  static const long entries[][2] = {{0, 1}}; /* From byte, to byte. */
  unsigned char *a = in, *b = inout;
  for (long at = 0, left = *count; left > 0; at += -2, left--)
    for (int e = 0; e < 1; e++)
      for (long i = at + entries[e][0]; i < at + entries[e][1]; i++) b[i] = a[i] + b[i];
  (void)type;
}

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Op op;
  unsigned char *source = malloc(8193), *target = NULL;
  MPI_Datatype resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Op_create(combine, 1, &op);
  if (rank == 0) target = malloc(8193);
  for (long i = 0; i < 8193; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  if (rank == 0) memset(target, 0xfe, 8193);
  MPI_Type_create_resized(MPI_CHAR, 0, -2, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) {
    fputs("expected MPI_Reduce to return\n", stderr);
    MPI_Reduce(source + 8192, target + 8192, 4097, resized, op, 0, MPI_COMM_WORLD);
  } else MPI_Reduce(source + 8192, NULL, 4097, resized, op, 0, MPI_COMM_WORLD);
  MPI_Op_free(&op);
  MPI_Type_free(&resized);
  if (rank == 0) free(source), free(target);
  else free(source);
  MPI_Finalize();
  return wrong;
}
