/* MPI_Unpack_external returns an error for MPI_CHAR with MPI_BOTTOM.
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
  unsigned char *source = malloc(1), *packed = NULL, *target = malloc(1);
  MPI_Aint room = -1, position = 0, addresses[1], unpacked = 0;
  MPI_Datatype absolute;
  memset(addresses, 0x5a, sizeof addresses);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Pack_external_size("external32", 1, MPI_CHAR, &room);
  packed = malloc(room);
  memset(packed, 0xfe, room);
  MPI_Pack_external("external32", source, 1, MPI_CHAR, packed, room, &position);
  memset(target, 0xfe, 1);
  MPI_Get_address(target, &addresses[0]);
  MPI_Type_create_hindexed(1, (int[]){1}, addresses, MPI_CHAR, &absolute);
  MPI_Type_commit(&absolute);
  if (MPI_Unpack_external("external32", packed, position, &unpacked, MPI_BOTTOM, 1, absolute) != MPI_SUCCESS)
    fputs("MPI_Unpack_external returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  MPI_Type_free(&absolute);
  free(source), free(packed), free(target);
  MPI_Finalize();
  return wrong;
}
