/* MPI_File_write_ordered gives wrong data for subarray(MPI_INT) with two ranks and holes in the view (buffering=disable, cb_buffer_size, all, comm.reversed) when run repeatedly.
 * ranks: 2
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

static const int expected[] = {0xda, 0x5b, 0x5c, 0xdd, 0x5e, 0x5f, 0xe0, 0x61, 0x62, 0xe3, 0x64, 0x65, 0x2b, 0x2c, 0xad,
    0x2e};

int main(void) {
  MPI_Init(NULL, NULL);
  int wrong = 0, rank;
  MPI_Comm comm;
  int size = -1;
  MPI_Info info;
  MPI_File file;
  MPI_Datatype subarray;
  unsigned char *source = NULL, *contents = NULL;
  MPI_Status status;
  MPI_Offset file_size = -1;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (long run = 0; run < 10; run++) {
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, -rank, MPI_INFO_NULL, &comm);
    MPI_Comm_size(comm, &size);
    /* Libraries may differ here. What follows holds for any that gives this answer. */
    if (size != 2) return MPI_Finalize();
    if (rank == 1) {
      contents = malloc(2560);
      source = malloc(128);
      for (long i = 0; i < 2560; i++) contents[i] = (i + 468) % 113 + ((i + 468) % 3 ? 1 : 129);
      save_file(file_of(1), contents, 0, 2560);
    }
    MPI_Barrier(comm);
    MPI_Info_create(&info);
    MPI_Info_set(info, "cb_buffer_size", "41");
    MPI_Info_set(info, "romio_cb_write", "disable");
    MPI_File_open(comm, file_of(1), MPI_MODE_RDWR, info, &file);
    MPI_Info_free(&info);
    MPI_Type_create_subarray(3, (int[]){3, 9, 2}, (int[]){3, 4, 1}, (int[]){0, 0, 1}, MPI_ORDER_C, MPI_INT, &subarray);
    MPI_Type_commit(&subarray);
    MPI_File_set_view(file, 8, MPI_INT, subarray, "native", MPI_INFO_NULL);
    MPI_Type_free(&subarray);
    MPI_File_seek_shared(file, -128, MPI_SEEK_END);
    MPI_Barrier(comm);
    if (rank == 0) source = malloc(128);
    for (long i = 0; i < 128; i++) source[i] = (i + 37 * rank + 268) % 113 + ((i + 37 * rank + 268) % 3 ? 1 : 129);
    MPI_File_write_ordered(file, source, 32, MPI_INT, &status);
    for (long i = 0; i < 128; i++) source[i] = (i + 37 * rank + 279) % 113 + ((i + 37 * rank + 279) % 3 ? 1 : 129);
    MPI_File_write_ordered(file, source, 32, MPI_INT, &status);
    MPI_File_close(&file);
    MPI_Barrier(comm);
    if (rank == 1) {
      file_size = load_file(file_of(1), contents, 0, 2560);
      if (file_size < 0) perror(file_of(1));
      for (long i = 0; i < 16; i++)
        if (contents[864 + i] != expected[i])
          wrong = 1, fprintf(stderr, "contents[%ld] is %#x, expected %#x\n", 864 + i, contents[864 + i], expected[i]);
      remove(file_of(1));
    }
    MPI_Comm_free(&comm);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) free(source);
    else free(contents), free(source);
    if (wrong) MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Finalize();
  return wrong;
}
