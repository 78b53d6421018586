/* Sends messages between two ranks, and prints what the system counted meanwhile. Compiled against the user's
 * mpi.h. The PMPI names keep a preloaded layer out of it. */
#include <mpi.h>
#include <poll.h>
#include <stdio.h>

#include "src/mpi/binding.h"

int mpifuzz_probe_transport(void) {
  static char message[mpifuzz_probe_message_bytes];
  int rank = 0, ranks = 0, sharing = 0;
  MPI_Comm node = MPI_COMM_NULL;
  PMPI_Init(NULL, NULL);
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks != 2) {
    printf("the ranks see a world of %d instead of 2\n", ranks);
    return 1;
  }
  PMPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  PMPI_Comm_size(node, &sharing);
  if (rank == 0) mpifuzz_print_traffic("before");
  for (int i = 0; i < mpifuzz_probe_messages; ++i) {
    PMPI_Sendrecv_replace(message, sizeof message, MPI_CHAR, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                          MPI_STATUS_IGNORE);
  }
  if (rank == 0) {
    mpifuzz_print_version();
    printf("ranks that share memory: %d\n", sharing);
    mpifuzz_print_traffic("after");
  }
  /* A launcher passes each stream on by itself. Some libraries hang in MPI_Finalize, so the driver ends us.
   */
  fputs("\n" MPIFUZZ_PROBE_END "\n", stdout);
  fflush(stdout);
  fputs("\n" MPIFUZZ_PROBE_END "\n", stderr);
  for (int flag = 0;; poll(NULL, 0, 1))
    PMPI_Iprobe(MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
}
