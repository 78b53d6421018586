/* MPI_Dist_graph_neighbors_count gives a wrong topology with three ranks (dist_graph) over tcp:ofi under MPIR_CVAR_REDUCE_SCATTER_BLOCK_INTRA_ALGORITHM=recursive_doubling.
 * ranks: 3
 * env: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp FI_TCP_IFACE=lo MPIR_CVAR_REDUCE_SCATTER_BLOCK_INTRA_ALGORITHM=recursive_doubling
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm graph;
  int indegree = -1, outdegree = -1, weighted = -1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank != 2) {
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, (int[]){rank + 1}, (int[]){2}, (int[]){1, 2 * rank}, MPI_UNWEIGHTED,
        MPI_INFO_NULL, 0, &graph);
    MPI_Barrier(graph);
    MPI_Comm_free(&graph);
  } else {
    MPI_Dist_graph_create(MPI_COMM_WORLD, 1, (int[]){0}, (int[]){1}, (int[]){2}, MPI_UNWEIGHTED, MPI_INFO_NULL, 0,
        &graph);
    MPI_Dist_graph_neighbors_count(graph, &indegree, &outdegree, &weighted);
    if (outdegree != 2)
      wrong = 1, fprintf(stderr, "outdegree is %d, expected 2\n", outdegree);
    MPI_Barrier(graph);
    MPI_Comm_free(&graph);
  }
  MPI_Finalize();
  return wrong;
}
