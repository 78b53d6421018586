/* MPI_Get_elements gives a wrong number of elements for struct(struct(MPI_SHORT), MPI_CHAR).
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
  MPI_Datatype record, record_2;
  unsigned char *source = malloc(4), *target = malloc(4);
  MPI_Status status;
  int elements = -1;
  memset(&status, 0x5a, sizeof status);
  MPI_Type_create_struct(1, (int[]){1}, (MPI_Aint[]){0}, (MPI_Datatype[]){MPI_SHORT}, &record);
  MPI_Type_create_struct(2, (int[]){1, 2}, (MPI_Aint[]){0, 2}, (MPI_Datatype[]){record, MPI_CHAR}, &record_2);
  MPI_Type_commit(&record_2);
  for (long i = 0; i < 4; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 4);
  MPI_Sendrecv(source, 1, record_2, 0, 0, target, 1, record_2, 0, 0, MPI_COMM_WORLD, &status);
  MPI_Get_elements(&status, record_2, &elements);
  if (elements != 3)
    wrong = 1, fprintf(stderr, "elements is %d, expected 3\n", elements);
  MPI_Type_free(&record_2);
  MPI_Type_free(&record);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
