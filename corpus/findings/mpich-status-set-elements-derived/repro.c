/* MPI_Get_elements gives a wrong number of elements for contiguous(MPI_CHAR).
 * ranks: 1
 * env:
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype contiguous;
  MPI_Status status;
  int elements = -1, count = -1;
  memset(&status, 0x5a, sizeof status);
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_commit(&contiguous);
  MPI_Status_set_elements(&status, contiguous, 1);
  MPI_Get_elements(&status, contiguous, &elements);
  if (elements != 1)
    wrong = 1, fprintf(stderr, "elements is %d, expected 1\n", elements);
  MPI_Get_count(&status, contiguous, &count);
  MPI_Type_free(&contiguous);
  MPI_Finalize();
  return wrong;
}
