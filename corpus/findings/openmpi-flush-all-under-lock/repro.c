/* MPI_Get gives wrong data with two ranks (distance, dynamic, flush=all, get).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x26};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(1), *target = malloc(1);
  MPI_Win window;
  MPI_Aint address = -1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 1; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Win_create_dynamic(MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_attach(window, source, 1);
  MPI_Get_address(source, &address);
  MPI_Sendrecv_replace(&address, 8, MPI_BYTE, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
  MPI_Win_unlock(rank, window);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, window);
  MPI_Get(target, 1, MPI_CHAR, 1 - rank, address, 1, MPI_CHAR, window);
  MPI_Win_flush_all(window);
  if (rank == 0) {
    for (long i = 0; i < 1; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Win_unlock(1 - rank, window);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
  MPI_Win_unlock(rank, window);
  MPI_Win_detach(window, source);
  MPI_Win_free(&window);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
