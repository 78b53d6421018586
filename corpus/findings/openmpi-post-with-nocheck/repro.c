/* MPI_Win_wait hangs (asserts, keep_window, memory=allocate, rounds).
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
  unsigned char *source = malloc(1), *target = malloc(1);
  void *base = NULL;
  MPI_Win window;
  MPI_Group all, one;
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Win_allocate(1, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
  memcpy(base, target, 1);
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, 1, (int[]){0}, &one);
  MPI_Win_post(one, MPI_MODE_NOCHECK, window);
  MPI_Group_free(&one);
  MPI_Group_free(&all);
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, 1, (int[]){0}, &one);
  MPI_Win_start(one, MPI_MODE_NOCHECK, window);
  MPI_Group_free(&one);
  MPI_Group_free(&all);
  MPI_Put(source, 1, MPI_CHAR, 0, 0, 1, MPI_CHAR, window);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  memcpy(target, base, 1);
  for (long i = 0; i < 1; i++) source[i] = (i + 11) % 113 + ((i + 11) % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  memcpy(base, target, 1);
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, 1, (int[]){0}, &one);
  MPI_Win_post(one, MPI_MODE_NOCHECK, window);
  MPI_Group_free(&one);
  MPI_Group_free(&all);
  MPI_Comm_group(MPI_COMM_WORLD, &all);
  MPI_Group_incl(all, 1, (int[]){0}, &one);
  MPI_Win_start(one, MPI_MODE_NOCHECK, window);
  MPI_Group_free(&one);
  MPI_Group_free(&all);
  MPI_Put(source, 1, MPI_CHAR, 0, 0, 1, MPI_CHAR, window);
  MPI_Win_complete(window);
  fputs("expected MPI_Win_wait to return\n", stderr);
  MPI_Win_wait(window);
  memcpy(target, base, 1);
  MPI_Win_free(&window);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
