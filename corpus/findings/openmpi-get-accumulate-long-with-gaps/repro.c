/* MPI_Get_accumulate gives wrong data for resized(contiguous(MPI_INT)) with types of different sizes at the two ends (get_accumulate).
 * ranks: 1
 * env:
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const int expected[] = {0x06, 0x00, 0x00, 0x00, 0x0a, 0x00, 0x00, 0x00, 0x0e, 0x00, 0x00, 0x00, 0x12, 0x00, 0x00,
    0x00};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *source = malloc(68544), *buffer = malloc(68596), *target = malloc(68544);
  MPI_Win window;
  MPI_Datatype contiguous, resized;
  for (long i = 0; i <= 68540; i += 4) memcpy(source + i, &(int){i % 101 - 50}, 4);
  for (long i = 0; i < 68596; i++) buffer[i] = (i + 17) % 113 + ((i + 17) % 3 ? 1 : 129);
  for (long j = 0; j <= 63700; j += 4900)
    for (long i = j; i <= j + 4892; i += 4) memcpy(buffer + i, &(int){(i + 17) % 101 - 50}, 4);
  memset(target, 0xfe, 68544);
  MPI_Win_create(buffer, 68596, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
  MPI_Win_fence(0, window);
  MPI_Type_contiguous(1224, MPI_INT, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 4900, &resized);
  MPI_Type_commit(&resized);
  MPI_Get_accumulate(source, 17136, MPI_INT, target, 17136, MPI_INT, 0, 0, 14, resized, MPI_SUM, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);
  for (long i = 0; i < 16; i++)
    if (target[65536 + i] != expected[i])
      wrong = 1, fprintf(stderr, "target[%ld] is %#x, expected %#x\n", 65536 + i, target[65536 + i], expected[i]);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  free(source), free(buffer), free(target);
  MPI_Finalize();
  return wrong;
}
