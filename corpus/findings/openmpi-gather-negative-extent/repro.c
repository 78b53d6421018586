/* MPI_Gather returns an error for resized(MPI_CHAR) with a negative extent (gather).
 * ranks: 3
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(4), *target = NULL;
  MPI_Datatype resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (rank == 0) target = malloc(12);
  for (long i = 0; i < 4; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  if (rank == 0) memset(target, 0xfe, 12);
  MPI_Type_create_resized(MPI_CHAR, 0, -1, &resized);
  MPI_Type_commit(&resized);
  if (rank == 0) MPI_Gather(source + 3, 4, resized, target, 4, MPI_CHAR, 0, MPI_COMM_WORLD);
  else if (rank == 1) MPI_Gather(source + 3, 4, resized, NULL, 4, MPI_CHAR, 0, MPI_COMM_WORLD);
  else {
    if (MPI_Gather(source + 3, 4, resized, NULL, 4, MPI_CHAR, 0, MPI_COMM_WORLD) != MPI_SUCCESS)
      fputs("MPI_Gather returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Type_free(&resized);
  if (rank == 0) free(source), free(target);
  else free(source);
  MPI_Finalize();
  return wrong;
}
