/* MPI_Dist_graph_neighbors crashes (comm.spare, dist_graph_adjacent).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Comm graph;
  int indegree = -1, outdegree = -1, weighted = -1, sources[2], destinations[2];
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 0, (int[]){0}, MPI_UNWEIGHTED, 0, (int[]){0}, MPI_UNWEIGHTED,
      MPI_INFO_NULL, 0, &graph);
  MPI_Dist_graph_neighbors_count(graph, &indegree, &outdegree, &weighted);
  fputs("expected MPI_Dist_graph_neighbors to return\n", stderr);
  MPI_Dist_graph_neighbors(graph, 1, sources, MPI_UNWEIGHTED, 1, destinations, MPI_UNWEIGHTED);
  MPI_Barrier(graph);
  MPI_Comm_free(&graph);
  MPI_Finalize();
  return wrong;
}
