/* MPI_Type_get_extent gives wrong bounds for hindexed_block(MPI_SHORT) with overlapping or interleaved entries.
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype hindexed_block;
  MPI_Aint lb = -1, extent = -1;
  MPI_Type_create_hindexed_block(3, 2, (MPI_Aint[]){0, 6, 8}, MPI_SHORT, &hindexed_block);
  MPI_Type_get_extent(hindexed_block, &lb, &extent);
  if (extent != 12)
    wrong = 1, fprintf(stderr, "extent is %lld, expected 12\n", (long long)extent);
  MPI_Type_free(&hindexed_block);
  MPI_Finalize();
  return wrong;
}
