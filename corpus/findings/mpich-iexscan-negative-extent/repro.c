/* MPI_Wait crashes for resized(MPI_CHAR) with a negative extent (exscan, op=user, style=nonblocking).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void combine(void *in, void *inout, int *count, MPI_Datatype *type) {
  static const long entries[][2] = {{0, 1}}; /* From byte, to byte. */
  unsigned char *a = in, *b = inout;
  for (long at = 0, left = *count; left > 0; at += -1, left--)
    for (int e = 0; e < 1; e++)
      for (long i = at + entries[e][0]; i < at + entries[e][1]; i++) b[i] = a[i] + b[i];
  (void)type;
}

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Op op;
  unsigned char *source = malloc(2), *target = malloc(2);
  MPI_Datatype resized;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Op_create(combine, 1, &op);
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Type_create_resized(MPI_CHAR, 0, -1, &resized);
  MPI_Type_commit(&resized);
  MPI_Iexscan(source + 1, target + 1, 2, resized, op, MPI_COMM_WORLD, &requests[0]);
  fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Op_free(&op);
  MPI_Type_free(&resized);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
