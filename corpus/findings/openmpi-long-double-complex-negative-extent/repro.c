/* MPI_Win_free crashes for contiguous(resized(MPI_C_LONG_DOUBLE_COMPLEX)) with types of different sizes at the two ends and a stride that the element size does not divide (memory=allocate).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(96), *target = malloc(128);
  void *base = NULL;
  MPI_Win window;
  MPI_Datatype resized, contiguous;
  for (long i = 0; i < 96; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 0; i <= 80; i += 16) memcpy(source + i, &(long double){(i % 251 - 100) / 7.0L}, 10);
  memset(target, 0xfe, 128);
  MPI_Win_allocate(128, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
  memcpy(base, target, 128);
  MPI_Win_fence(0, window);
  MPI_Type_create_resized(MPI_C_LONG_DOUBLE_COMPLEX, 0, -48, &resized);
  MPI_Type_contiguous(3, resized, &contiguous);
  MPI_Type_commit(&contiguous);
  MPI_Put(source, 3, MPI_C_LONG_DOUBLE_COMPLEX, 0, 96, 1, contiguous, window);
  MPI_Win_fence(0, window);
  memcpy(target, base, 128);
  fputs("expected MPI_Win_free to return\n", stderr);
  MPI_Win_free(&window);
  MPI_Type_free(&contiguous);
  MPI_Type_free(&resized);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
