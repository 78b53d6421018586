/* MPI_Scatterv gives wrong data with two ranks (scatterv, after:scatterv).
 * ranks: 2
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x87};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  unsigned char *source = NULL, *target = NULL;
  MPI_Aint address = -1;
  MPI_Datatype absolute, absolute_2;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    source = malloc(0);
    target = malloc(0);
    MPI_Get_address(source, &address);
    MPI_Type_create_hindexed(1, (int[]){0}, &address, MPI_CHAR, &absolute);
    MPI_Type_create_resized(absolute, address, 0, &absolute_2);
    MPI_Type_commit(&absolute_2);
    MPI_Scatterv(MPI_BOTTOM, (int[]){1, 1}, (int[]){0, 1}, absolute_2, target, 0, MPI_CHAR, 0, MPI_COMM_WORLD);
    MPI_Type_free(&absolute);
    MPI_Type_free(&absolute_2);
    free(source), free(target);
    source = malloc(2);
    target = malloc(1);
    for (long i = 0; i < 2; i++) source[i] = (i + 5) % 113 + ((i + 5) % 3 ? 1 : 129);
    memset(target, 0xfe, 1);
    MPI_Scatterv(source, (int[]){1, 1}, (int[]){0, 1}, MPI_CHAR, target, 1, MPI_CHAR, 0, MPI_COMM_WORLD);
    free(source), free(target);
  } else {
    target = malloc(0);
    MPI_Scatterv(NULL, NULL, NULL, MPI_CHAR, target, 0, MPI_CHAR, 0, MPI_COMM_WORLD);
    free(target);
    target = malloc(1);
    memset(target, 0xfe, 1);
    MPI_Scatterv(NULL, NULL, NULL, MPI_CHAR, target, 1, MPI_CHAR, 0, MPI_COMM_WORLD);
    for (long i = 0; i < 1; i++)
      if (target[i] != expected[i])
        wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", i, target[i], expected[i]);
    free(target);
  }
  MPI_Finalize();
  return wrong;
}
