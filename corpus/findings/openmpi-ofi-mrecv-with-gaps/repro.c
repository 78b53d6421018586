/* MPI_Mrecv gives wrong data for resized(MPI_CHAR) (receive=mprobe) over tcp:ofi.
 * ranks: 1
 * env: OMPI_MCA_pml=cm OMPI_MCA_mtl=ofi OMPI_MCA_mtl_ofi_provider_include=tcp;ofi_rxm OMPI_MCA_btl=self OMPI_MCA_osc=^ucx OMPI_MCA_coll=^ucc,hcoll FI_PROVIDER=tcp FI_TCP_IFACE=lo
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0xfe, 0x02};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(2), *target = malloc(3);
  MPI_Request request;
  MPI_Message message;
  MPI_Status probed, received[1];
  MPI_Datatype resized;
  for (long i = 0; i < 2; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 3);
  MPI_Isend(source, 2, MPI_CHAR, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Mprobe(0, 0, MPI_COMM_WORLD, &message, &probed);
  MPI_Type_create_resized(MPI_CHAR, 0, 2, &resized);
  MPI_Type_commit(&resized);
  MPI_Mrecv(target, 2, resized, &message, &received[0]);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  for (long i = 0; i < 3; i++)
    if (target[i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  MPI_Type_free(&resized);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
