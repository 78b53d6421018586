/* MPI_File_set_view returns an error for resized(struct(MPI_INT, MPI_DOUBLE)) with a derived etype.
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
  unsigned char *contents = malloc(24), *source = malloc(24);
  MPI_File file;
  MPI_Datatype record, resized;
  MPI_Status status;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 24; i++) contents[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  save_file(file_of(0), contents, 0, 24);
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_Type_create_struct(2, (int[]){2, 1}, (MPI_Aint[]){8, 16}, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &record);
  MPI_Type_create_resized(record, 0, 24, &resized);
  MPI_Type_commit(&resized);
  if (MPI_File_set_view(file, 0, resized, resized, "native", MPI_INFO_NULL) != MPI_SUCCESS)
    fputs("MPI_File_set_view returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  for (long i = 0; i < 24; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_File_write_at(file, 0, source, 1, resized, &status);
  MPI_File_close(&file);
  remove(file_of(0));
  MPI_Type_free(&resized);
  MPI_Type_free(&record);
  free(contents), free(source);
  MPI_Finalize();
  return wrong;
}
