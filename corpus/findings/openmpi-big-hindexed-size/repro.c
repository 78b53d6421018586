/* MPI_Type_size gives a wrong size for hindexed(MPI_CHAR) with more than 2 GiB.
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype hindexed;
  int size = -1;
  MPI_Type_create_hindexed(3, (int[]){1610612734, 1610612735, 1207959552}, (MPI_Aint[]){1610612734, 3221225468,
      4831838203}, MPI_CHAR, &hindexed);
  MPI_Type_size(hindexed, &size);
  if (size != MPI_UNDEFINED)
    wrong = 1, fprintf(stderr, "size is %d, expected MPI_UNDEFINED\n", size);
  MPI_Type_free(&hindexed);
  MPI_Finalize();
  return wrong;
}
