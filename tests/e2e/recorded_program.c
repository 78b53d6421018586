/* A program to record. Its argument says what it does. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { kRounds = 3000, kRequests = 6, kThreads = 3 };
static int rank, ranks;
static double sent[64], received[kRequests][64];

static MPI_Datatype Column(int stride) {
  MPI_Datatype column;
  MPI_Type_vector(4, 1, stride, MPI_DOUBLE, &column);
  MPI_Type_commit(&column);
  return column;
}

static void Exchange(MPI_Datatype type, double* into, int tag) {
  MPI_Sendrecv(sent, 1, type, (rank + 1) % ranks, tag, into, 1, type, (rank + ranks - 1) % ranks, tag,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* Objects on the heap, on the stack and in static memory, at MPI_BOTTOM. */
static void Addresses(void) {
  int on_stack[3] = {0};
  char* const on_heap = calloc(5, 1);
  const int lengths[] = {3, 5, 2};
  const MPI_Datatype members[] = {MPI_INT, MPI_CHAR, MPI_DOUBLE};
  MPI_Aint addresses[3];
  MPI_Datatype scattered;
  MPI_Get_address(on_stack, &addresses[0]);
  MPI_Get_address(on_heap, &addresses[1]);
  MPI_Get_address(sent, &addresses[2]);
  MPI_Type_create_struct(3, lengths, addresses, members, &scattered);
  MPI_Type_commit(&scattered);
  MPI_Bcast(MPI_BOTTOM, 1, scattered, 0, MPI_COMM_WORLD);
  free(on_heap);
}

static void* Thread(void* number) {
  const int own = *(int*)number;
  for (int round = 0; round < 20; ++round) {
    MPI_Datatype column = Column(2 + own);
    Exchange(column, received[own], own);
    MPI_Type_free(&column);
  }
  return NULL;
}

static void Threads(void) {
  pthread_t threads[kThreads];
  int numbers[kThreads];
  for (int i = 0; i < kThreads; ++i) numbers[i] = i, pthread_create(&threads[i], NULL, Thread, &numbers[i]);
  for (int i = 0; i < kThreads; ++i) pthread_join(threads[i], NULL);
}

static void Mistakes(void) {
  MPI_Datatype raw;
  MPI_Request request;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Type_contiguous(2, MPI_DOUBLE, &raw);
  MPI_Send(sent, 1, raw, MPI_PROC_NULL, 0, MPI_COMM_WORLD); /* uncommitted */
  Exchange(Column(0), received[0], 0);
  MPI_Irecv(received, 1, MPI_INT, rank, 9, MPI_COMM_WORLD, &request); /* NOLINT(*MPI-Checker): forgotten */
}

/* After many plain rounds, rank 0 takes results as they come. */
static void Gather(void) {
  MPI_Request requests[kRequests];
  for (int round = 0; round < kRounds; ++round) {
    if (rank == 0)
      MPI_Sendrecv(sent, 1, MPI_INT, 0, 0, received, 1, MPI_INT, 0, 0, MPI_COMM_SELF, MPI_STATUS_IGNORE);
  }
  for (int i = 0; i < kRequests; ++i) {
    const int worker = 1 + i % (ranks - 1);
    if (rank == 0) MPI_Irecv(received[i], 8, MPI_DOUBLE, worker, i, MPI_COMM_WORLD, &requests[i]);
    if (rank == worker) MPI_Send(sent, 8, MPI_DOUBLE, 0, i, MPI_COMM_WORLD);
  }
  for (int i = 0, index = 0; rank == 0 && i < kRequests; ++i)
    MPI_Waitany(kRequests, requests, &index, MPI_STATUS_IGNORE);
}

/* Each rank has a column of a matrix in a file. */
static void Columns(void) {
  const int sizes[] = {4, ranks}, subsizes[] = {4, 1}, starts[] = {0, rank};
  MPI_Datatype own;
  MPI_File file;
  MPI_Type_create_subarray(2, sizes, subsizes, starts, MPI_ORDER_C, MPI_DOUBLE, &own);
  MPI_Type_commit(&own);
  MPI_File_open(MPI_COMM_WORLD, "matrix", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_set_view(file, 96, MPI_DOUBLE, own, "native", MPI_INFO_NULL);
  MPI_File_write_at_all(file, 0, sent, 1, Column(3), MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

int main(int argc, char** argv) {
  const char* const what = argc > 1 ? argv[1] : "";
  int level = 0;
  MPI_Init_thread(&argc, &argv, strcmp(what, "threads") == 0 ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE,
                  &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (strcmp(what, "threads") == 0) Threads();
  if (strcmp(what, "mistakes") == 0) Mistakes();
  if (strcmp(what, "gather") == 0) Gather();
  if (strcmp(what, "shapes") == 0 || strcmp(what, "killed") == 0) {
    Exchange(Column(8), received[0], 0);
    Addresses();
    Columns();
  }
  if (strcmp(what, "killed") == 0) raise(SIGKILL);
  if (rank == 0) puts("the program's own words");
  MPI_Finalize();
  return strcmp(what, "shapes") == 0 ? 7 : 0;
}
