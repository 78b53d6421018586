/* MPI_Gatherv returns an error for resized(MPI_CHAR) with a negative extent (gatherv, intercomm, uneven).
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
  unsigned char *target = NULL, *source = NULL;
  MPI_Datatype resized;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (rank == 0) {
    MPI_Comm_split(MPI_COMM_WORLD, 0, 0, &half);
    MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
    MPI_Intercomm_create(half, 0, bridge, 1, 0, &inter);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    target = malloc(2);
    memset(target, 0xfe, 2);
    MPI_Type_create_resized(MPI_CHAR, 0, -2, &resized);
    MPI_Type_commit(&resized);
    MPI_Gatherv(NULL, 1, resized, target, (int[]){2}, (int[]){0}, MPI_CHAR, MPI_ROOT, inter);
    MPI_Comm_free(&inter);
    MPI_Type_free(&resized);
    free(target);
  } else {
    MPI_Comm_split(MPI_COMM_WORLD, 1, 0, &half);
    MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
    MPI_Intercomm_create(half, 0, bridge, 0, 0, &inter);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    source = malloc(3);
    for (long i = 0; i < 3; i++) source[i] = (i + 37) % 113 + ((i + 37) % 3 ? 1 : 129);
    MPI_Type_create_resized(MPI_CHAR, 0, -2, &resized);
    MPI_Type_commit(&resized);
    if (MPI_Gatherv(source + 2, 2, resized, NULL, NULL, NULL, MPI_CHAR, 0, inter) != MPI_SUCCESS)
      fputs("MPI_Gatherv returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Comm_free(&inter);
    MPI_Type_free(&resized);
    free(source);
  }
  MPI_Finalize();
  return wrong;
}
