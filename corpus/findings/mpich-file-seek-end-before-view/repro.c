/* MPI_File_seek returns an error (displacements, open=create, pointer=own, seek=end).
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

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0;
  unsigned char *contents = malloc(2), *source = malloc(1);
  MPI_File file;
  MPI_Status status;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  for (long i = 0; i < 2; i++) contents[i] = (i + 200) % 113 + ((i + 200) % 3 ? 1 : 129);
  remove(file_of(0));
  MPI_File_open(MPI_COMM_WORLD, file_of(0), MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 1, MPI_CHAR, MPI_CHAR, "native", MPI_INFO_NULL);
  if (MPI_File_seek(file, 0, MPI_SEEK_END) != MPI_SUCCESS)
    fputs("MPI_File_seek returned an error, expected MPI_SUCCESS\n", stderr), MPI_Abort(MPI_COMM_WORLD, 1);
  for (long i = 0; i < 1; i++) source[i] = i % 113 + (i % 3 ? 1 : 129);
  MPI_File_write(file, source, 1, MPI_CHAR, &status);
  MPI_File_close(&file);
  remove(file_of(0));
  free(contents), free(source);
  MPI_Finalize();
  return wrong;
}
