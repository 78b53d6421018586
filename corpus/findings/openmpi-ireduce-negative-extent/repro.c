/* MPI_Reduce_init returns an error for resized(MPI_CHAR) with a negative extent (op=user, reduce, style=persistent).
 * ranks: 1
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
  int wrong = 0;
  MPI_Op op;
  unsigned char *source = malloc(3), *target = malloc(3);
  MPI_Datatype resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Op_create(combine, 1, &op);
  for (long i = 0; i < 3; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 3);
  MPI_Type_create_resized(MPI_CHAR, 0, -2, &resized);
  MPI_Type_commit(&resized);
  if (MPI_Reduce_init(source + 2, target + 2, 2, resized, op, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
      &requests[0]) != MPI_SUCCESS)
    fputs("MPI_Reduce_init returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  for (long i = 0; i < 3; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 3);
  MPI_Start(&requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Request_free(&requests[0]);
  MPI_Op_free(&op);
  MPI_Type_free(&resized);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
