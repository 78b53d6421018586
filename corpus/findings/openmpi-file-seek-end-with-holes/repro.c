/* MPI_File_get_position gives a wrong answer for vector(MPI_CHAR) with holes in the view (offsets, pointer=own, seek=end).
 * ranks: 1
 * env:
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
  unsigned char *contents = malloc(3), *source = malloc(1);
  MPI_File file;
  MPI_Datatype vector;
  MPI_Offset position = -1;
  MPI_Status status;
  for (long i = 0; i < 3; i++) contents[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  save_file(file_of(0), contents, 0, 3);
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_Type_vector(2, 1, 2, MPI_CHAR, &vector);
  MPI_Type_commit(&vector);
  MPI_File_set_view(file, 0, MPI_CHAR, vector, "native", MPI_INFO_NULL);
  MPI_File_seek(file, -1, MPI_SEEK_END);
  MPI_File_get_position(file, &position);
  if (position != 1)
    wrong = 1, fprintf(stderr, "position is %lld, expected 1\n", (long long)position);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_File_write(file, source, 1, MPI_CHAR, &status);
  MPI_File_close(&file);
  remove(file_of(0));
  MPI_Type_free(&vector);
  free(contents), free(source);
  MPI_Finalize();
  return wrong;
}
