/* MPI_Allreduce returns an error for resized(MPI_CHAR) with a negative extent (allreduce, op=user).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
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
  unsigned char *source = malloc(5), *target = malloc(5);
  MPI_Datatype resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Op_create(combine, 1, &op);
  for (long i = 0; i < 5; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 5);
  MPI_Type_create_resized(MPI_CHAR, 0, -2, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) {
    if (MPI_Allreduce(source + 4, target + 4, 3, resized, op, MPI_COMM_WORLD) != MPI_SUCCESS)
      fputs("MPI_Allreduce returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  } else MPI_Allreduce(source + 4, target + 4, 3, resized, op, MPI_COMM_WORLD);
  MPI_Op_free(&op);
  MPI_Type_free(&resized);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
