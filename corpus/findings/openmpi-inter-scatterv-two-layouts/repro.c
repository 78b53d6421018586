/* MPI_Scatterv returns an error for contiguous(MPI_CHAR) with types of different sizes at the two ends (intercomm, scatterv).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype contiguous;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (rank == 0) {
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &half);
    MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
    MPI_Intercomm_create(half, 0, bridge, 1, 0, &inter);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    source = malloc(2);
    for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
    MPI_Type_commit(&contiguous);
    MPI_Scatterv(source, (int[]){1}, (int[]){0}, contiguous, NULL, 2, MPI_CHAR, MPI_ROOT, inter);
    MPI_Comm_free(&inter);
    MPI_Type_free(&contiguous);
    free(source);
  } else {
    MPI_Comm_split(MPI_COMM_WORLD, 1, 0, &half);
    MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
    MPI_Intercomm_create(half, 0, bridge, 0, 0, &inter);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    target = malloc(2);
    memset(target, 0xfe, 2);
    MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
    MPI_Type_commit(&contiguous);
    if (MPI_Scatterv(NULL, NULL, NULL, contiguous, target, 2, MPI_CHAR, 0, inter) != MPI_SUCCESS)
      fputs("MPI_Scatterv returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Comm_free(&inter);
    MPI_Type_free(&contiguous);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
