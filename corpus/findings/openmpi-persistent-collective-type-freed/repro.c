/* MPI_Allgather_init gives wrong data for contiguous(MPI_CHAR) with two ranks (allgather, free_types, style=persistent).
 * ranks: 2
 * env:
 * seen on: Open MPI 5.0.11
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x81, 0x02, 0x26, 0x27};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype contiguous, other;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  source = malloc(2);
  target = malloc(4);
  for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank + 200) % 113 + ((i + 37 * rank + 200) % 3 ? 1 : 129);
  memset(target, 0xfe, 4);
  MPI_Type_contiguous(1, MPI_CHAR, &contiguous);
  MPI_Type_commit(&contiguous);
  MPI_Allgather_init(source, 2, MPI_CHAR, target, 2, contiguous, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
  for (long i = 0; i < 2; i++) source[i] = (i + 37 * rank) % 113 + ((i + 37 * rank) % 3 ? 1 : 129);
  memset(target, 0xfe, 4);
  MPI_Start(&requests[0]);
  MPI_Type_free(&contiguous);
  MPI_Type_vector(3, 1, 5, MPI_CHAR, &other);
  MPI_Type_commit(&other);
  MPI_Wait(&requests[0], &statuses[0]);
  if (rank == 0) {
    for (long i = 0; i < 4; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
  }
  MPI_Request_free(&requests[0]);
  MPI_Type_free(&other);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
