/* MPI_Get_elements gives a wrong number of elements for darray(MPI_CHAR) with a cyclic distribution.
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(1), *target = malloc(1);
  MPI_Datatype darray;
  MPI_Status status;
  int elements = -1;
  memset(&status, 0x5a, sizeof status);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Type_create_darray(1, 0, 1, (int[]){1}, (int[]){MPI_DISTRIBUTE_CYCLIC}, (int[]){2}, (int[]){1}, MPI_ORDER_C,
      MPI_CHAR, &darray);
  MPI_Type_commit(&darray);
  memset(target, 0xfe, 1);
  MPI_Sendrecv(source, 1, MPI_CHAR, 0, 0, target, 1, darray, 0, 0, MPI_COMM_WORLD, &status);
  MPI_Get_elements(&status, darray, &elements);
  if (elements != 1)
    wrong = 1, fprintf(stderr, "elements is %d, expected 1\n", elements);
  MPI_Type_free(&darray);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
