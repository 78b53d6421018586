/* MPI_Recv gives wrong data with more than 256 bytes (mode=buffered, rounds, send=persistent).
 * ranks: 1
 * env:
 * seen on: Open MPI 4.1.4 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x0c, 0x8d, 0x0e, 0x0f, 0x90, 0x11, 0x12, 0x93, 0x14, 0x15, 0x96, 0x17, 0x18, 0x99, 0x1a,
    0x1b};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  int room = -1, size = -1;
  unsigned char *attached = NULL, *source = malloc(1024), *target = malloc(1024);
  MPI_Request requests[1];
  MPI_Status received[1], statuses[1];
  void *detached = NULL;
  MPI_Pack_size(1024, MPI_CHAR, MPI_COMM_WORLD, &room);
  room += MPI_BSEND_OVERHEAD;
  room *= 2;
  attached = malloc(room);
  MPI_Buffer_attach(attached, room);
  for (long i = 0; i < 1024; i++) source[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 1024);
  MPI_Bsend_init(source, 1024, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &requests[0]);
  for (int k = 0; k < 2; k++) {
    for (long i = 0; i < 1024; i++) source[i] = (i + 11 * k) % 113 + ((i + 11 * k) % 3 ? 1 : 129);
    memset(target, 0xfe, 1024);
    MPI_Start(&requests[0]);
    MPI_Recv(target, 1024, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &received[0]);
    MPI_Wait(&requests[0], &statuses[0]);
  }
  for (long i = 0; i < 16; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Request_free(&requests[0]);
  MPI_Buffer_detach(&detached, &size);
  free(attached), free(source), free(target);
  MPI_Finalize();
  return wrong;
}
