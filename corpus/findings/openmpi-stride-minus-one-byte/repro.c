/* MPI_Type_get_extent gives wrong bounds for vector(MPI_CHAR) with a negative stride.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype vector;
  MPI_Aint lb = -1, extent = -1;
  MPI_Type_vector(2, 1, -1, MPI_CHAR, &vector);
  MPI_Type_get_extent(vector, &lb, &extent);
  if (lb != -1)
    wrong = 1, fprintf(stderr, "lb is %lld, expected -1\n", (long long)lb);
  MPI_Type_free(&vector);
  MPI_Finalize();
  return wrong;
}
