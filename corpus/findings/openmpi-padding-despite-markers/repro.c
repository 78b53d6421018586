/* MPI_Type_get_extent gives wrong bounds for contiguous(resized(MPI_INT)) with a stride that the element size does not divide.
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype resized, contiguous;
  MPI_Aint lb = -1, extent = -1;
  MPI_Type_create_resized(MPI_INT, 0, 1, &resized);
  MPI_Type_contiguous(1, resized, &contiguous);
  MPI_Type_get_extent(contiguous, &lb, &extent);
  if (extent != 1)
    wrong = 1, fprintf(stderr, "extent is %lld, expected 1\n", (long long)extent);
  MPI_Type_free(&contiguous);
  MPI_Type_free(&resized);
  MPI_Finalize();
  return wrong;
}
