/* MPI_File_write_at hangs for struct(resized(contiguous(MPI_CHAR)), MPI_CHAR) with holes in the view and a block of length 0 under OMPI_MCA_io=^ompio.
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
  unsigned char *contents = malloc(135), *source = malloc(128);
  MPI_File file;
  MPI_Datatype contiguous, resized, record;
  MPI_Status status;
  for (long i = 0; i < 135; i++) contents[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  save_file(file_of(0), contents, 0, 135);
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_Type_contiguous(8, MPI_CHAR, &contiguous);
  MPI_Type_create_resized(contiguous, 0, 9, &resized);
  MPI_Type_create_struct(4, (int[]){1, 1, 1, 0}, (MPI_Aint[]){0, 8, 9, 17}, (MPI_Datatype[]){resized, MPI_CHAR, resized,
      resized}, &record);
  MPI_Type_commit(&record);
  MPI_File_set_view(file, 0, MPI_CHAR, record, "native", MPI_INFO_NULL);
  for (long i = 0; i < 128; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  fputs("expected MPI_File_write_at to return\n", stderr);
  MPI_File_write_at(file, 0, source, 128, MPI_CHAR, &status);
  MPI_File_close(&file);
  remove(file_of(0));
  MPI_Type_free(&record);
  MPI_Type_free(&resized);
  MPI_Type_free(&contiguous);
  free(contents), free(source);
  MPI_Finalize();
  return wrong;
}
