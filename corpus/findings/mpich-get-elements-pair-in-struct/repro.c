/* MPI_Get_elements gives a wrong number of elements for struct(MPI_DOUBLE_INT).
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
  unsigned char *source = malloc(12), *target = malloc(12);
  MPI_Datatype record;
  MPI_Status status;
  int elements = -1;
  memset(&status, 0x5a, sizeof status);
  for (long i = 0; i < 12; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Type_create_struct(1, (int[]){1}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_DOUBLE_INT}, &record);
  MPI_Type_commit(&record);
  memset(target, 0xfe, 12);
  MPI_Sendrecv(source, 1, MPI_DOUBLE_INT, 0, 0, target, 1, record, 0, 0, MPI_COMM_WORLD, &status);
  MPI_Get_elements(&status, record, &elements);
  if (elements < 1 || elements > 2)
    wrong = 1, fprintf(stderr, "elements is %d, expected 1 to 2\n", elements);
  MPI_Type_free(&record);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
