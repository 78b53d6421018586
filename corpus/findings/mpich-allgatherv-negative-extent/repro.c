/* MPI_Allgatherv crashes for resized(MPI_CHAR) with a negative extent (allgatherv).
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
  unsigned char *source = malloc(2), *target = malloc(2);
  MPI_Datatype resized;
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Type_create_resized(MPI_CHAR, 0, -1, &resized);
  MPI_Type_commit(&resized);
  fputs("expected MPI_Allgatherv to return\n", stderr);
  MPI_Allgatherv(source, 2, MPI_CHAR, target + 1, (int[]){2}, (int[]){0}, resized, MPI_COMM_WORLD);
  MPI_Type_free(&resized);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
