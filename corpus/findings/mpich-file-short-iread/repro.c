/* MPI_File_iread_at gives a wrong count (atomic, call=nonblocking, cut).
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* All ranks must see the same file under this name. */
static const char *file_of(int maker) {
  static char path[4096];
  const char *stem = getenv("REPRO_FILE");
  snprintf(path, sizeof path, "%s-%d", stem ? stem : "mpi-io-repro", maker);
  return path;
}

static void save_file(const char *path, const unsigned char *data, long place, long bytes) {
  FILE *file = fopen(path, "wb");
  if (!file || fseek(file, place, SEEK_SET) || (long)fwrite(data, 1, bytes, file) != bytes || fclose(file))
    perror(path), MPI_Abort(MPI_COMM_WORLD, 2);
}

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *contents = malloc(0), *target = malloc(1);
  MPI_File file;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  int count = -1;
  save_file(file_of(0), contents, 0, 0);
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_atomicity(file, 1);
  MPI_File_set_view(file, 0, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
  memset(target, 0xfe, 1);
  MPI_File_iread_at(file, 0, target, 1, MPI_CHAR, &requests[0]);
  memset(statuses, 0x5a, sizeof statuses);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_Get_count(&statuses[0], MPI_CHAR, &count);
  if (count != 0)
    wrong = 1, fprintf(stderr, "count is %d, expected 0\n", count);
  MPI_File_close(&file);
  remove(file_of(0));
  free(contents), free(target);
  MPI_Finalize();
  return wrong;
}
