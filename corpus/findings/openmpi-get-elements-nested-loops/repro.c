/* MPI_Get_elements gives a wrong number of elements for contiguous(contiguous(contiguous(MPI_CHAR))).
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(12), *target = malloc(12);
  MPI_Datatype contiguous, contiguous_2, contiguous_3;
  MPI_Status status;
  int elements = -1;
  memset(&status, 0x5a, sizeof status);
  for (long i = 0; i < 12; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_contiguous(2, contiguous, &contiguous_2);
  MPI_Type_contiguous(3, contiguous_2, &contiguous_3);
  MPI_Type_commit(&contiguous_3);
  memset(target, 0xfe, 12);
  MPI_Sendrecv(source, 12, MPI_CHAR, 0, 0, target, 1, contiguous_3, 0, 0, MPI_COMM_WORLD, &status);
  MPI_Get_elements(&status, contiguous_3, &elements);
  if (elements != 12)
    wrong = 1, fprintf(stderr, "elements is %d, expected 12\n", elements);
  MPI_Type_free(&contiguous_3);
  MPI_Type_free(&contiguous_2);
  MPI_Type_free(&contiguous);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
