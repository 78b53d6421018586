/* MPI_Sendrecv returns an error for struct(MPI_SHORT, MPI_CHAR) with an MPI_PACKED message and more than 256 bytes under MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_CELL_SIZE=3728.
 * ranks: 2
 * env: MPIR_CVAR_CH4_SHM_POSIX_IQUEUE_CELL_SIZE=3728
 * seen on: MPICH 5.0.2
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Datatype record;
  unsigned char *source = NULL, *packed = NULL, *target = NULL;
  int room = -1, position = -1;
  MPI_Status status;
  memset(&status, 0x5a, sizeof status);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  if (rank == 0) {
    MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){0, 2, 4}, (MPI_Datatype[]){MPI_SHORT, MPI_CHAR, MPI_SHORT},
        &record);
    MPI_Type_commit(&record);
    source = malloc(4608);
    for (long i = 0; i < 4608; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Pack_size(768, record, MPI_COMM_WORLD, &room);
    packed = malloc(room);
    position = 0;
    MPI_Pack(source, 768, record, packed, room, &position, MPI_COMM_WORLD);
    target = malloc(4608);
    memset(target, 0xfe, 4608);
    if (MPI_Sendrecv(packed, position, MPI_PACKED, 0, 0, target, 768, record, 0, 0, MPI_COMM_WORLD,
        &status) != MPI_SUCCESS)
      fputs("MPI_Sendrecv returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Type_free(&record);
    free(source), free(packed), free(target);
  }
  MPI_Finalize();
  return wrong;
}
