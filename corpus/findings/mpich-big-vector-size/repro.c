/* MPI_Type_size gives a wrong size for vector(contiguous(MPI_CHAR)) with more than 2 GiB.
 * ranks: 1
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype contiguous, vector;
  int size = -1;
  MPI_Type_contiguous(1, MPI_CHAR, &contiguous);
  MPI_Type_vector(65536, 32768, 0, contiguous, &vector);
  MPI_Type_size(vector, &size);
  if (size != MPI_UNDEFINED)
    wrong = 1, fprintf(stderr, "size is %d, expected MPI_UNDEFINED\n", size);
  MPI_Type_free(&vector);
  MPI_Type_free(&contiguous);
  MPI_Finalize();
  return wrong;
}
