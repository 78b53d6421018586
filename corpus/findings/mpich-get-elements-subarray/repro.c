/* MPI_Get_elements gives a wrong number of elements for subarray(struct(MPI_CHAR, MPI_SHORT)).
 * ranks: 1
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(0), *target = malloc(0);
  MPI_Datatype record, subarray;
  MPI_Status status;
  int elements = -1;
  memset(&status, 0x5a, sizeof status);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 2}, (MPI_Datatype[]){MPI_CHAR, MPI_SHORT}, &record);
  MPI_Type_create_subarray(1, (int[]){1}, (int[]){1}, (int[]){0}, MPI_ORDER_C, record, &subarray);
  MPI_Type_commit(&subarray);
  MPI_Sendrecv(source, 0, MPI_CHAR, 0, 0, target, 0, subarray, 0, 0, MPI_COMM_WORLD, &status);
  MPI_Get_elements(&status, subarray, &elements);
  if (elements != 0)
    wrong = 1, fprintf(stderr, "elements is %d, expected 0\n", elements);
  MPI_Type_free(&subarray);
  MPI_Type_free(&record);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
