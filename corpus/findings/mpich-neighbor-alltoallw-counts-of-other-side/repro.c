/* MPI_Neighbor_alltoallw gives wrong data with two ranks (dist_graph_adjacent, neighbor_alltoallw).
 * ranks: 2
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm graph;
  unsigned char *source = NULL, *target = NULL;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, rank, (int[]){0}, MPI_UNWEIGHTED, 1 - rank, (int[]){1 - rank},
      MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph);
  source = malloc(1 - rank);
  target = malloc(rank);
  if (rank == 0) {
    for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Neighbor_alltoallw(source, (int[]){1}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_CHAR}, target, (int[]){0},
        (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_DATATYPE_NULL}, graph);
  } else {
    memset(target, 0xfe, 1);
    MPI_Neighbor_alltoallw(source, (int[]){0}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_DATATYPE_NULL}, target, (int[]){1},
        (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_CHAR}, graph);
    for (long i = 0; i < 1; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Comm_free(&graph);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
