/* MPI_Type_get_extent gives wrong bounds for struct(MPI_INT, MPI_CHAR, indexed_block(MPI_CHAR)) with blocks out of order.
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype indexed_block, record;
  MPI_Aint lb = -1, extent = -1;
  MPI_Type_create_indexed_block(1, 1, (int[]){-1}, MPI_CHAR, &indexed_block);
  MPI_Type_create_struct(3, (int[]){1, 1, 1}, (MPI_Aint[]){4, 1, 1}, (MPI_Datatype[]){MPI_INT, MPI_CHAR, indexed_block},
      &record);
  MPI_Type_get_extent(record, &lb, &extent);
  if (extent != 8)
    wrong = 1, fprintf(stderr, "extent is %lld, expected 8\n", (long long)extent);
  MPI_Type_free(&record);
  MPI_Type_free(&indexed_block);
  MPI_Finalize();
  return wrong;
}
