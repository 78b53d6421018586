/* MPI_Win_lock hangs (asserts, dynamic, keep_window, rounds).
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
  unsigned char *source = malloc(1), *target = malloc(1);
  MPI_Win window;
  MPI_Aint address = -1;
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_attach(window, target, 1);
  MPI_Get_address(target, &address);
  MPI_Sendrecv_replace(&address, 8, MPI_BYTE, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Win_unlock(0, window);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, MPI_MODE_NOCHECK, window);
  MPI_Put(source, 1, MPI_CHAR, 0, address, 1, MPI_CHAR, window);
  MPI_Win_unlock(0, window);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Win_unlock(0, window);
  for (long i = 0; i < 1; i++) source[i] = (i + 11) % 113 + ((i + 11) % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Get_address(target, &address);
  MPI_Sendrecv_replace(&address, 8, MPI_BYTE, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  fputs("expected MPI_Win_lock to return\n", stderr);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Win_unlock(0, window);
  MPI_Win_lock(MPI_LOCK_SHARED, 0, MPI_MODE_NOCHECK, window);
  MPI_Put(source, 1, MPI_CHAR, 0, address, 1, MPI_CHAR, window);
  MPI_Win_unlock(0, window);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
  MPI_Win_unlock(0, window);
  MPI_Win_detach(window, target);
  MPI_Win_free(&window);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
