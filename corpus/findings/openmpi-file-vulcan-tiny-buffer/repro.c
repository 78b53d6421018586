/* MPI_File_write_at_all gives wrong data (all, cb_buffer_size) under OMPI_MCA_fcoll=vulcan.
 * ranks: 1
 * env: OMPI_MCA_fcoll=vulcan
 * seen on: Open MPI 5.0.11 */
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

/* Gives the file's size. */
static long load_file(const char *path, unsigned char *data, long place, long bytes) {
  FILE *file = fopen(path, "rb");
  memset(data, 0xfe, bytes);
  if (!file) return -1;
  if (fseek(file, place, SEEK_SET) || ((long)fread(data, 1, bytes, file) < bytes && ferror(file))) perror(path);
  long size = fseek(file, 0, SEEK_END) ? -1 : ftell(file);
  fclose(file);
  return size;
}

static const int expected[] = {0x81};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *contents = malloc(1), *source = malloc(1);
  MPI_Info info;
  MPI_File file;
  MPI_Status status;
  MPI_Offset file_size = -1;
  for (long i = 0; i < 1; i++) contents[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  save_file(file_of(0), contents, 0, 1);
  MPI_Info_create(&info);
  MPI_Info_set(info, "cb_buffer_size", "1");
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_RDWR, info, &file);
  MPI_Info_free(&info);
  MPI_File_set_view(file, 0, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_File_write_at_all(file, 0, source, 1, MPI_CHAR, &status);
  MPI_File_close(&file);
  file_size = load_file(file_of(0), contents, 0, 1);
  if (file_size < 0) perror(file_of(0));
  for (long i = 0; i < 1; i++)
    if (contents[i] != expected[i])
      wrong = 1, fprintf(stderr, "contents[%ld] is %#x, expected %#x\n", i, contents[i], expected[i]);
  remove(file_of(0));
  free(contents), free(source);
  MPI_Finalize();
  return wrong;
}
