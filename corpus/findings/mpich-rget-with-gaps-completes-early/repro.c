/* MPI_Rget gives wrong data for vector(MPI_CHAR) with types of different sizes at the two ends (distance, get, memory=alloc_mem, request) over tcp:ofi.
 * ranks: 2
 * env: MPIR_CVAR_NOLOCAL=1 MPIR_CVAR_CH4_NETMOD=ofi FI_PROVIDER=tcp FI_TCP_IFACE=lo
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x26, 0xfe, 0x27};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = malloc(2), *target = malloc(3);
  void *base = NULL;
  MPI_Win window;
  MPI_Datatype vector;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 3);
  MPI_Alloc_mem(2, MPI_INFO_NULL, &base);
  MPI_Win_create(base, 2, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
  memcpy(base, source, 2);
  MPI_Win_unlock(rank, window);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock(MPI_LOCK_SHARED, 1 - rank, 0, window);
  MPI_Type_vector(2, 1, 2, MPI_CHAR, &vector);
  MPI_Type_commit(&vector);
  MPI_Rget(target, 1, vector, 1 - rank, 0, 2, MPI_CHAR, window, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  if (rank == 0) {
    for (long i = 0; i < 3; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Win_unlock(1 - rank, window);
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
  memcpy(source, base, 2);
  MPI_Win_unlock(rank, window);
  MPI_Win_free(&window);
  MPI_Free_mem(base);
  MPI_Type_free(&vector);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
