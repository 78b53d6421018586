/* MPI_Dist_graph_create hangs with two ranks (comm.hint=no_any_source, comm_dup, dist_graph) when run repeatedly.
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Info info;
  MPI_Comm comm, graph;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long run = 0; run < 1000; run++) {
    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_assert_no_any_source", "true");
    MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
    MPI_Comm_set_info(comm, info);
    MPI_Info_free(&info);
    if (rank == 0) {
      if (run == 0) fputs("expected MPI_Dist_graph_create to return\n", stderr);
    }
    MPI_Dist_graph_create(comm, 1, (int[]){rank}, (int[]){1 - rank}, (int[]){1 - rank}, MPI_UNWEIGHTED, MPI_INFO_NULL,
        0, &graph);
    MPI_Barrier(graph);
    MPI_Comm_free(&graph);
    MPI_Comm_free(&comm);
    MPI_Barrier(MPI_COMM_WORLD);
    if (wrong) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return wrong;
}
