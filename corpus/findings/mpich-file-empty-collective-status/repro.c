/* MPI_File_write_at_all gives a wrong count with a member with no data and MPI_BOTTOM (all).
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
  unsigned char *contents = malloc(0), *source = malloc(0);
  MPI_File file;
  MPI_Aint address = -1;
  MPI_Datatype absolute;
  MPI_Status status;
  int count = -1;
  memset(&status, 0x5a, sizeof status);
  save_file(file_of(0), contents, 0, 0);
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
  MPI_Get_address(source, &address);
  MPI_Type_create_hindexed(1, (int[]){0}, &address, MPI_CHAR, &absolute);
  MPI_Type_commit(&absolute);
  memset(&status, 0x5a, sizeof status);
  MPI_File_write_at_all(file, 0, MPI_BOTTOM, 1, absolute, &status);
  MPI_Get_count(&status, absolute, &count);
  if (count != 0)
    wrong = 1, fprintf(stderr, "count is %d, expected 0\n", count);
  MPI_File_close(&file);
  remove(file_of(0));
  MPI_Type_free(&absolute);
  free(contents), free(source);
  MPI_Finalize();
  return wrong;
}
