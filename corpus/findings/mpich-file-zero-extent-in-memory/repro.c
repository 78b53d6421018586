/* MPI_File_write_at hangs for resized(struct(MPI_CHAR, contiguous(MPI_CHAR))) with an extent of 0.
 * ranks: 1
 * env:
 * seen on: MPICH 5.0.2 */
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
  unsigned char *contents = malloc(3), *source = malloc(6);
  MPI_File file;
  MPI_Datatype contiguous, record, resized;
  MPI_Status status;
  for (long i = 0; i < 3; i++) contents[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  save_file(file_of(0), contents, 0, 3);
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
  for (long i = 0; i < 6; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Type_contiguous(2, MPI_CHAR, &contiguous);
  MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){3, 4}, (MPI_Datatype[]){MPI_CHAR, contiguous}, &record);
  MPI_Type_create_resized(record, 0, 0, &resized);
  MPI_Type_commit(&resized);
  fputs("expected MPI_File_write_at to return\n", stderr);
  MPI_File_write_at(file, 0, source, 1, resized, &status);
  MPI_File_close(&file);
  remove(file_of(0));
  MPI_Type_free(&resized);
  MPI_Type_free(&record);
  MPI_Type_free(&contiguous);
  free(contents), free(source);
  MPI_Finalize();
  return wrong;
}
