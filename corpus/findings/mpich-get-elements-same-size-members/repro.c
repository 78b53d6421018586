/* MPI_Get_elements crashes for struct(MPI_DOUBLE, MPI_LONG_LONG).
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
  unsigned char *source = malloc(0), *target = malloc(0);
  MPI_Datatype record;
  MPI_Status status;
  int elements = -1;
  memset(&status, 0x5a, sizeof status);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){MPI_DOUBLE, MPI_LONG_LONG}, &record);
  MPI_Type_commit(&record);
  MPI_Sendrecv(source, 0, MPI_CHAR, 0, 0, target, 0, record, 0, 0, MPI_COMM_WORLD, &status);
  fputs("expected MPI_Get_elements to return\n", stderr);
  MPI_Get_elements(&status, record, &elements);
  MPI_Type_free(&record);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
