/* MPI_Recv hangs (comm.hint=allow_overtaking, comm_dup, mode=synchronous).
 * ranks: 1
 * env:
 * seen on: Open MPI 3.1.0 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Info info;
  MPI_Comm comm;
  unsigned char *source = malloc(1), *target = malloc(1);
  MPI_Request request;
  MPI_Status received[1];
  MPI_Info_create(&info);
  MPI_Info_set(info, "mpi_assert_allow_overtaking", "true");
  MPI_Comm_dup_with_info(MPI_COMM_WORLD, info, &comm);
  MPI_Comm_set_info(comm, info);
  MPI_Info_free(&info);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1);
  MPI_Issend(source, 1, MPI_CHAR, 0, 0, comm, &request);
  fputs("expected MPI_Recv to return\n", stderr);
  MPI_Recv(target, 1, MPI_CHAR, 0, 0, comm, &received[0]);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Comm_free(&comm);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
