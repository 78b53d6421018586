/* MPI_Pack crashes for struct(vector(vector(MPI_CHAR)), MPI_CHAR) with an empty type.
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype vector, vector_2, record;
  unsigned char *source = malloc(1), *packed = NULL;
  int room = -1, position = 0;
  MPI_Type_vector(2, 1, 2, MPI_CHAR, &vector);
  MPI_Type_vector(1, 0, 0, vector, &vector_2);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 0}, (MPI_Datatype[]){vector_2, MPI_CHAR}, &record);
  MPI_Type_commit(&record);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_size(1, record, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  fputs("expected MPI_Pack to return\n", stderr);
  MPI_Pack(source, 1, record, packed, room, &position, MPI_COMM_WORLD);
  MPI_Type_free(&record);
  MPI_Type_free(&vector_2);
  MPI_Type_free(&vector);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
