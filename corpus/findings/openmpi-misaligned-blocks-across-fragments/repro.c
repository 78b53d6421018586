/* MPI_Sendrecv gives wrong data for hindexed_block(MPI_INT) with a stride that the element size does not
 * divide. ranks: 1 env: seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0xd5, 0x56, 0x57, 0xd8, 0x59, 0x5a, 0xdb, 0x5c,
                               0x5d, 0xde, 0x5f, 0x60, 0xe1, 0x62, 0x63, 0xe4};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  MPI_Datatype hindexed_block;
  MPI_Aint lb = -1, extent = -1;
  unsigned char *source = malloc(1565), *target = malloc(1344);
  MPI_Status status;
  memset(&status, 0x5a, sizeof status);
  MPI_Type_create_hindexed_block(6, 4, (MPI_Aint[]){0, 16, 33, 56, 76, 93}, MPI_INT, &hindexed_block);
  MPI_Type_get_extent(hindexed_block, &lb, &extent);
  /* Libraries may differ here. What follows holds for any that gives this answer. */
  if (extent != 112) return MPI_Finalize();
  MPI_Type_commit(&hindexed_block);
  for (long i = 0; i < 1565; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  memset(target, 0xfe, 1344);
  MPI_Sendrecv(source, 14, hindexed_block, 0, 0, target, 336, MPI_INT, 0, 0, MPI_COMM_WORLD, &status);
  for (long i = 0; i < 16; i++)
    if (target[944 + i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 944 + i, target[944 + i], expected[i]);
  MPI_Type_free(&hindexed_block);
  free(source), free(target);
  MPI_Finalize();
  return wrong;
}
