/* MPI_Reduce returns an error for MPI_INT with two ranks (intercomm, reduce).
 * ranks: 2
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm half, bridge, inter;
  unsigned char *target = NULL, *source = NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Comm_split(MPI_COMM_WORLD, rank, 0, &half);
  MPI_Comm_dup(MPI_COMM_WORLD, &bridge);
  MPI_Intercomm_create(half, 0, bridge, 1 - rank, 0, &inter);
  MPI_Comm_free(&bridge);
  MPI_Comm_free(&half);
  if (rank == 0) {
    target = malloc(4);
    memset(target, 0xfe, 4);
    if (MPI_Reduce(NULL, target, 1, MPI_INT, MPI_SUM, MPI_ROOT, inter) != MPI_SUCCESS)
      fputs("MPI_Reduce returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  } else {
    source = malloc(4);
    for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(int){(i + 37) % 101 - 50}, 4);
    MPI_Reduce(source, NULL, 1, MPI_INT, MPI_SUM, 0, inter);
  }
  MPI_Comm_free(&inter);
  if (rank == 0) free(target);
  else free(source);
  MPI_Finalize();
  return wrong;
}
