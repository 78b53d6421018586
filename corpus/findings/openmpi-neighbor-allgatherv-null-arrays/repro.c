/* MPI_Neighbor_allgatherv returns an error (graph, ignored=null, neighbor_allgatherv).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Comm graph;
  unsigned char *source = malloc(1), *target = malloc(0);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Graph_create(MPI_COMM_WORLD, 1, (int[]){0}, (int[]){0}, 0, &graph);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  if (MPI_Neighbor_allgatherv(source, 1, MPI_CHAR, target, NULL, NULL, MPI_CHAR, graph) != MPI_SUCCESS)
    fputs("MPI_Neighbor_allgatherv returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Comm_free(&graph);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
