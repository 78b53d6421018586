/* MPI_Bsend returns an error (burst, mode=buffered).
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
  int room = -1, size = -1;
  unsigned char *attached = NULL, *source = malloc(2), *target = malloc(2);
  MPI_Status received[2];
  void *detached = NULL;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Pack_size(1, MPI_CHAR, MPI_COMM_WORLD, &room);
  room += MPI_BSEND_OVERHEAD;
  room *= 2;
  attached = malloc(room);
  MPI_Buffer_attach(attached, room);
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 2);
  MPI_Bsend(source, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD);
  if (MPI_Bsend(source + 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD) != MPI_SUCCESS)
    fputs("MPI_Bsend returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Recv(target, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &received[0]);
  MPI_Recv(target + 1, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &received[1]);
  MPI_Buffer_detach(&detached, &size);
  free(attached), free(source), free(target);
  MPI_Finalize();
  return wrong;
}
