/* MPI_File_iwrite_at_all crashes (all, call=nonblocking) under OMPI_MCA_io=^ompio.
 * ranks: 1
 * env: OMPI_MCA_io=^ompio
 * seen on: Open MPI 5.0.11 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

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
  unsigned char *contents = malloc(1), *source = malloc(1);
  MPI_File file;
  MPI_Request requests[1];
  MPI_Status statuses[1];
  for (long i = 0; i < 1; i++) contents[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  save_file(file_of(0), contents, 0, 1);
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  fputs("expected MPI_File_iwrite_at_all to return\n", stderr);
  MPI_File_iwrite_at_all(file, 0, source, 1, MPI_CHAR, &requests[0]);
  MPI_Wait(&requests[0], &statuses[0]);
  MPI_File_close(&file);
  remove(file_of(0));
  free(contents), free(source);
  MPI_Finalize();
  return wrong;
}
