/* MPI_Accumulate gives wrong data for indexed_block(MPI_INT) with a nonzero lower bound (accumulate) over tcp:ucx.
 * ranks: 1
 * env: OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any OMPI_MCA_btl=self OMPI_MCA_osc=ucx OMPI_MCA_coll=^ucc,hcoll UCX_TLS=self,tcp UCX_NET_DEVICES=lo
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xb1, 0xff, 0xff, 0xff};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(8), *buffer = malloc(4);
  MPI_Win window;
  MPI_Datatype indexed_block;
  for (long i = 0; i < 8; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  for (long i = 4; i <= 4; i += 1) memcpy(source + i, &(int){i % 101 - 50}, 4);
  for (long i = 0; i <= 0; i += 1) memcpy(buffer + i, &(int){(i + 17) % 101 - 50}, 4);
  MPI_Win_create(buffer, 4, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_INT, &indexed_block);
  MPI_Type_commit(&indexed_block);
  MPI_Accumulate(source, 1, indexed_block, 0, 0, 1, MPI_INT, MPI_SUM, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  for (long i = 0; i < 4; i++)
    if (buffer[i] != expected[i])
      wrong = 1, fprintf(stderr, "buffer[%ld] is %#x, expected %#x\n", i, buffer[i], expected[i]);
  MPI_Type_free(&indexed_block);
  free(source), free(buffer);
  MPI_Finalize();
  return wrong;
}
