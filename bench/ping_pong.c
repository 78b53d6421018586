/* ping_pong ROUNDS: prints the best time of a round trip of one int in ten parts of the run, and the peak
 * memory. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

int main(int argc, char** argv) {
  enum { kParts = 10 };
  int rank = 0, ball = 0;
  double best_s = 1;
  const long rounds = (argc > 1 ? strtol(argv[1], NULL, 10) : 0) / kParts + 1;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int part = 0; part < kParts; ++part) {
    const double start_s = MPI_Wtime();
    for (long round = 0; round < rounds; ++round) {
      if (rank == 0) MPI_Send(&ball, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
      MPI_Recv(&ball, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      if (rank == 1) MPI_Send(&ball, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
    }
    const double each_s = (MPI_Wtime() - start_s) / (double)rounds;
    if (each_s < best_s) best_s = each_s;
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  if (rank == 0) printf("%.0f ns, %ld KiB\n", best_s * 1e9, usage.ru_maxrss);
  return MPI_Finalize();
}
