/* MPI_Accumulate returns an error for resized(vector(MPI_CHAR)) with types of different sizes at the two ends and an empty type (accumulate, replace, after:accumulate).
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
  unsigned char *source = malloc(4), *buffer = malloc(4);
  MPI_Win window;
  MPI_Datatype contiguous, vector, resized;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i <= 0; i += 1) memcpy(source + i, &(int){i % 101 - 50}, 4);
  for (long i = 0; i <= 0; i += 1) memcpy(buffer + i, &(int){(i + 17) % 101 - 50}, 4);
  MPI_Win_create(buffer, 4, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Type_contiguous(1, MPI_INT, &contiguous);
  MPI_Type_commit(&contiguous);
  MPI_Accumulate(source, 1, MPI_INT, 0, 0, 1, contiguous, MPI_SUM, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  free(source), free(buffer);
  source = malloc(1);
  buffer = malloc(1);
  for (long i = 0; i < 1; i++) source[i] = (i + 5) % 113 + ((i + 5) % 3 ? 1 : 129);
  for (long i = 0; i < 1; i++) buffer[i] = (i + 22) % 113 + ((i + 22) % 3 ? 1 : 129);
  MPI_Win_create(buffer, 1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Type_vector(1, 0, 0, MPI_CHAR, &vector);
  MPI_Type_create_resized(vector, 0, 0, &resized);
  MPI_Type_commit(&resized);
  if (MPI_Accumulate(source, 0, MPI_CHAR, 0, 0, 1, resized, MPI_REPLACE, window) != MPI_SUCCESS)
    fputs("MPI_Accumulate returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  MPI_Type_free(&resized);
  MPI_Type_free(&vector);
  MPI_Type_free(&contiguous);
  free(source), free(buffer);
  MPI_Finalize();
  return wrong;
}
