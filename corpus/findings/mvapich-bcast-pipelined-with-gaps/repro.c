/* MPI_Bcast gives wrong data for struct(MPI_SHORT, hindexed_block(MPI_SHORT)) with types of different sizes at the two ends (bcast) under MPIR_CVAR_BCAST_INTRA_ALGORITHM=osu_pipelined.
 * ranks: 2
 * env: MPIR_CVAR_BCAST_INTRA_ALGORITHM=osu_pipelined
 * seen on: MVAPICH 4.1 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x33, 0x34, 0xfe, 0xfe, 0xfe, 0xfe, 0xb5, 0x36, 0x37, 0xb8, 0x39, 0x3a, 0xbb, 0x3c, 0xfe,
    0xfe};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Datatype hindexed_block, record;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(9888);
    for (long i = 0; i < 9888; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
    MPI_Bcast(source, 4944, MPI_SHORT, 0, MPI_COMM_WORLD);
    free(source);
  } else {
    target = malloc(14620);
    memset(target, 0xfe, 14620);
    MPI_Type_create_hindexed_block(6, 4, (MPI_Aint[]){4, 20, 34, 50, 58, 78}, MPI_SHORT, &hindexed_block);
    MPI_Type_create_struct(2, (int[]){1608, 139}, (MPI_Aint[]){2, 3218}, (MPI_Datatype[]){MPI_SHORT, hindexed_block},
        &record);
    MPI_Type_commit(&record);
    MPI_Bcast(target, 1, record, 0, MPI_COMM_WORLD);
    for (long i = 0; i < 16; i++)
      if (target[3216 + i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 3216 + i, target[3216 + i], expected[i]);
    MPI_Type_free(&record);
    MPI_Type_free(&hindexed_block);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
