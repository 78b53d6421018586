/* ping_pong ROUNDS: under `mpifuzz record`, prints the time of a round trip of one int with and without the
 * layer, and the peak memory. The two take turns, since the time varies more from run to run than between
 * them. */
#define _GNU_SOURCE /* NOLINT(*-reserved-identifier,readability-identifier-naming) */
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { kTurns = 501 };

static int Compare(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

int main(int argc, char** argv) {
  const long rounds = (argc > 1 ? strtol(argv[1], NULL, 10) : 0) / kTurns + 1;
  int rank = 0, ball = 0;
  double ns[2][kTurns];
  Dl_info found;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  dladdr(dlsym(RTLD_DEFAULT, "PMPI_Comm_rank"), &found);
  void* const library = dlopen(found.dli_fname, RTLD_LAZY);
  __typeof__(MPI_Send)* const send[] = {dlsym(library, "MPI_Send"), MPI_Send};
  __typeof__(MPI_Recv)* const receive[] = {dlsym(library, "MPI_Recv"), MPI_Recv};
  for (int turn = 0; turn < 2 * kTurns; ++turn) {
    const int way = turn % 2;
    const double start_s = MPI_Wtime();
    for (long round = 0; round < rounds; ++round) {
      if (rank == 0) send[way](&ball, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
      receive[way](&ball, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (rank == 1) send[way](&ball, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    ns[way][turn / 2] = (MPI_Wtime() - start_s) * 1e9 / (double)rounds;
  }
  for (int way = 0; way < 2; ++way) qsort(ns[way], kTurns, sizeof(double), Compare);
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  if (rank == 0)
    printf("%.0f ns, recorded %.0f ns, %ld KiB\n", ns[0][kTurns / 2], ns[1][kTurns / 2], usage.ru_maxrss);
  return MPI_Finalize();
}
