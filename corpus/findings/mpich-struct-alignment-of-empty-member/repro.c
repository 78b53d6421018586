/* MPI_Type_get_extent gives wrong bounds for struct(MPI_INT, MPI_CHAR) with a block of length 0.
 * ranks: 1
 * env:
 * seen on: MPICH 3.3.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype record;
  MPI_Aint lb = -1, extent = -1;
  MPI_Type_create_struct(2, (int[]){0, 1}, (MPI_Aint[]){0, 0}, (MPI_Datatype[]){MPI_INT, MPI_CHAR}, &record);
  MPI_Type_get_extent(record, &lb, &extent);
  if (extent != 1)
    wrong = 1, fprintf(stderr, "extent is %lld, expected 1\n", (long long)extent);
  MPI_Type_free(&record);
  MPI_Finalize();
  return wrong;
}
