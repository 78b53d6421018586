/* MPI_Status_set_elements crashes for struct(MPI_CHAR, contiguous(MPI_CHAR)) with an empty type.
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype contiguous, record;
  MPI_Status status;
  int elements = -1, count = -1;
  memset(&status, 0x5a, sizeof status);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 0}, (MPI_Datatype[]){MPI_CHAR, contiguous}, &record);
  MPI_Type_commit(&record);
  fputs("expected MPI_Status_set_elements to return\n", stderr);
  MPI_Status_set_elements(&status, record, 2);
  MPI_Get_elements(&status, record, &elements);
  MPI_Get_count(&status, record, &count);
  MPI_Type_free(&record);
  MPI_Type_free(&contiguous);
  MPI_Finalize();
  return wrong;
}
