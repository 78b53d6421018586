/* MPI_Type_get_extent gives wrong bounds for struct(MPI_CHAR, MPI_REAL16) with a nonzero lower bound.
 * ranks: 1
 * env:
 * seen on: MPICH 4.0.2 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype record;
  MPI_Aint lb = -1, extent = -1;
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){1, 16}, (MPI_Datatype[]){MPI_CHAR, MPI_REAL16}, &record);
  MPI_Type_get_extent(record, &lb, &extent);
  if (extent != 32)
    wrong = 1, fprintf(stderr, "extent is %lld, expected 32\n", (long long)extent);
  MPI_Type_free(&record);
  MPI_Finalize();
  return wrong;
}
