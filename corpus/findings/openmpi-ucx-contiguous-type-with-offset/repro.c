/* MPI_Sendrecv gives wrong data for resized(indexed_block(MPI_CHAR)) with a nonzero lower bound over tcp:ucx.
 * ranks: 1
 * env: OMPI_MCA_pml=ucx OMPI_MCA_pml_ucx_tls=any OMPI_MCA_pml_ucx_devices=any OMPI_MCA_btl=self OMPI_MCA_osc=ucx OMPI_MCA_coll=^ucc,hcoll UCX_TLS=self,tcp UCX_NET_DEVICES=lo
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x02};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype indexed_block, resized;
  unsigned char *source = malloc(2), *target = malloc(1);
  MPI_Status status;
  memset(&status, 0x5a, sizeof status);
  MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_CHAR, &indexed_block);
  MPI_Type_create_resized(indexed_block, 0, 1, &resized);
  MPI_Type_commit(&resized);
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Sendrecv(source, 1, resized, 0, 0, target, 1, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &status);
  for (long i = 0; i < 1; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&resized);
  MPI_Type_free(&indexed_block);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
