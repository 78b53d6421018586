/* MPI_Gatherv returns an error for contiguous(MPI_CHAR) with layouts that differ between ranks and types of different sizes at the two ends (gatherv, intercomm).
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
  MPI_Comm half, bridge, inter;
  unsigned char *target = NULL, *source = NULL;
  MPI_Datatype contiguous;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Comm_split(MPI_COMM_WORLD, (int[]){0, 1, 1}[rank], 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
  MPI_Intercomm_create(half, 0, bridge, (int[]){1, 0, 0}[rank], 0, &inter);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  if (rank == 0) {
    target = malloc(4);
    memset(target, 0xfe, 4);
    MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
    MPI_Type_commit(&contiguous);
    MPI_Gatherv(NULL, 1, contiguous, target, (int[]){2, 2}, (int[]){0, 2}, MPI_CHAR, MPI_ROOT, inter);
  } else {
    source = malloc(2);
    for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  }
  if (rank == 1) {
    if (MPI_Gatherv(source, 2, MPI_CHAR, NULL, NULL, NULL, MPI_CHAR, 0, inter) != MPI_SUCCESS)
      fputs("MPI_Gatherv returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  } else if (rank == 2) {
    MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
    MPI_Type_commit(&contiguous);
    MPI_Gatherv(source, 1, contiguous, NULL, NULL, NULL, MPI_CHAR, 0, inter);
  }
  MPI_Comm_free(&inter);
  if (rank != 1) MPI_Type_free(&contiguous);
  if (rank == 0) free(target);
  else free(source);
  MPI_Finalize();
  return wrong;
}
