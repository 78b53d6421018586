/* MPI_Accumulate returns an error for resized(struct(contiguous(MPI_CHAR), MPI_CHAR)) with an empty type (accumulate, replace).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(1), *buffer = malloc(1);
  MPI_Win window;
  MPI_Datatype contiguous, record, resized;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 0; i < 1; i++) buffer[i] = (i + 17) % 113 + ((i + 17) % 3 ? 1 : 129);
  MPI_Win_create(buffer, 1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Type_contiguous(0, MPI_CHAR, &contiguous);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 0}, (MPI_Datatype[]){contiguous, MPI_CHAR}, &record);
  MPI_Type_create_resized(record, 0, 1, &resized);
  MPI_Type_commit(&resized);
  if (MPI_Accumulate(source, 1, MPI_CHAR, 0, 0, 1, resized, MPI_REPLACE, window) != MPI_SUCCESS)
    fputs("MPI_Accumulate returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_Type_free(&resized);
  MPI_Type_free(&record);
  MPI_Type_free(&contiguous);
  free(source), free(buffer);
  MPI_Finalize();
  return wrong;
}
