/* MPI_File_write_at hangs for darray(indexed_block(MPI_CHAR)) with a cyclic distribution.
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
  unsigned char *contents = malloc(3), *source = malloc(4);
  MPI_File file;
  MPI_Datatype indexed_block, darray;
  MPI_Status status;
  for (long i = 0; i < 3; i++) contents[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  save_file(file_of(0), contents, 0, 3);
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 0, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
  for (long i = 0; i < 4; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_Type_create_indexed_block(1, 1, (int[]){1}, MPI_CHAR, &indexed_block);
  MPI_Type_create_darray(2, 0, 2, (int[]){2, 3}, (int[]){MPI_DISTRIBUTE_CYCLIC, MPI_DISTRIBUTE_CYCLIC}, (int[]){1, 2},
      (int[]){2, 1}, MPI_ORDER_C, indexed_block, &darray);
  MPI_Type_commit(&darray);
  fputs("expected MPI_File_write_at to return\n", stderr);
  MPI_File_write_at(file, 0, source, 1, darray, &status);
  MPI_File_close(&file);
  remove(file_of(0));
  MPI_Type_free(&darray);
  MPI_Type_free(&indexed_block);
  free(contents), free(source);
  MPI_Finalize();
  return wrong;
}
