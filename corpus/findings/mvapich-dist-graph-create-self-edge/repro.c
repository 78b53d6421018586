/* MPI_Dist_graph_create hangs (dist_graph).
 * ranks: 1
 * env:
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Comm graph;
  fputs("expected MPI_Dist_graph_create to return\n", stderr);
  MPI_Dist_graph_create(MPI_COMM_WORLD, 1, (int[]){0}, (int[]){1}, (int[]){0}, MPI_UNWEIGHTED, MPI_INFO_NULL, 0,
      &graph);
  MPI_Barrier(graph);
  MPI_Comm_free(&graph);
  MPI_Finalize();
  return wrong;
}
