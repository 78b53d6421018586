/* MPI_Type_size gives a wrong size for hvector(MPI_CHAR) with more than 2 GiB.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype hvector;
  int size = -1;
  MPI_Type_create_hvector(131072, 32768, 32768, MPI_CHAR, &hvector);
  MPI_Type_size(hvector, &size);
  if (size != MPI_UNDEFINED)
    wrong = 1, fprintf(stderr, "size is %d, expected MPI_UNDEFINED\n", size);
  MPI_Type_free(&hvector);
  MPI_Finalize();
  return wrong;
}
