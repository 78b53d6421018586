/* MPI_Sendrecv returns an error for vector(MPI_C_LONG_DOUBLE_COMPLEX) with more than 4 KiB when run repeatedly.
 * ranks: 2
 * env:
 * rate: failed 9 of 10 runs
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype vector;
  MPI_Status status;
  memset(&status, 0x5a, sizeof status);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long run = 0; run < 1000; run++) {
    if (rank == 0) {
      source = malloc(9216);
      for (long i = 0; i < 9216; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
      for (long i = 0; i <= 9200; i += 16) memcpy(source + i, &(long double){(i % 251 - 100) / 7.0L}, 10);
      MPI_Type_vector(2, 6, 7, MPI_C_LONG_DOUBLE_COMPLEX, &vector);
      MPI_Type_commit(&vector);
      target = malloc(9984);
      memset(target, 0xfe, 9984);
      if (MPI_Sendrecv(source, 288, MPI_C_LONG_DOUBLE_COMPLEX, 0, 0, target, 24, vector, 0, 0, MPI_COMM_WORLD,
          &status) != MPI_SUCCESS)
        fputs("MPI_Sendrecv returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
      MPI_Type_free(&vector);
      MPI_Barrier(MPI_COMM_WORLD);
      free(source), free(target);
    } else MPI_Barrier(MPI_COMM_WORLD);
    if (wrong) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return wrong;
}
