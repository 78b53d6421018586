/* MPI_Wait crashes for struct(MPI_CHAR, MPI_DOUBLE) with three ranks and more than 256 bytes (op=user, reduce, style=nonblocking) under OMPI_MCA_coll_libnbc_ireduce_algorithm=chain.
 * ranks: 3
 * env: OMPI_MCA_coll_libnbc_ireduce_algorithm=chain
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void combine(void *in, void *inout, int *count, MPI_Datatype *type) {
  static const long entries[][2] = {{8, 9}, {800, 1056}}; /* From byte, to byte. */
  unsigned char *a = in, *b = inout;
  for (long at = 0, left = *count; left > 0; at += 1048, left--)
    for (int e = 0; e < 2; e++)
      for (long i = at + entries[e][0]; i < at + entries[e][1]; i++) b[i] = a[i] + b[i];
  (void)type;
}

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Op op;
  unsigned char *source = malloc(1056), *target = NULL;
  MPI_Datatype record;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Op_create(combine, 1, &op);
  if (rank == 0) target = malloc(1056);
  for (long i = 0; i < 1056; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  if (rank == 0) memset(target, 0xfe, 1056);
  MPI_Type_create_struct(2, (int[]){1, 32}, (MPI_Aint[]){8, 800}, (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE}, &record);
  MPI_Type_commit(&record);
  if (rank == 0) MPI_Ireduce(source, target, 1, record, op, 0, MPI_COMM_WORLD, &requests[0]);
  else MPI_Ireduce(source, NULL, 1, record, op, 0, MPI_COMM_WORLD, &requests[0]);
  if (rank == 1) fputs("expected MPI_Wait to return\n", stderr);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Op_free(&op);
  MPI_Type_free(&record);
  if (rank == 0) free(source), free(target);
  else free(source);
  MPI_Finalize();
  return wrong;
}
