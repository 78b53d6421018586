/* MPI_Pack returns an error for MPI_CHAR with MPI_BOTTOM.
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(1), *packed = NULL;
  MPI_Aint addresses[1];
  MPI_Datatype absolute;
  int room = -1, position = 0;
  memset(addresses, 0x5a, sizeof addresses);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Get_address(source, &addresses[0]);
  MPI_Type_create_hindexed(1, (int[]){1}, addresses, MPI_CHAR, &absolute);
  MPI_Type_commit(&absolute);
  MPI_Pack_size(1, absolute, MPI_COMM_WORLD, &room);
  packed = malloc(room);
  if (MPI_Pack(MPI_BOTTOM, 1, absolute, packed, room, &position, MPI_COMM_WORLD) != MPI_SUCCESS)
    fputs("MPI_Pack returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Type_free(&absolute);
  free(source), free(packed);
  MPI_Finalize();
  return wrong;
}
