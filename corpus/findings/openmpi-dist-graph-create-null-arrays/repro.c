/* MPI_Dist_graph_create returns an error (comm.null_arrays, dist_graph).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Comm graph;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (MPI_Dist_graph_create(MPI_COMM_WORLD, 1, (int[]){0}, (int[]){0}, NULL, MPI_UNWEIGHTED, MPI_INFO_NULL, 0,
      &graph) != MPI_SUCCESS)
    fputs("MPI_Dist_graph_create returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Barrier(graph);
  MPI_Comm_free(&graph);
  MPI_Finalize();
  return wrong;
}
