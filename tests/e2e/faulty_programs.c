/* The part of the faulty layer that plants bugs in requests, collectives and communicators. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "faults.h"

enum { kLongMessage = 100, kLargeMessage = 500000 };

static int RankIn(MPI_Comm comm) {
  int rank;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

static int MembersOf(MPI_Comm comm) {
  int size;
  PMPI_Comm_size(comm, &size);
  return size;
}

static int HasNoGaps(MPI_Datatype type) {
  MPI_Aint lb, extent;
  PMPI_Type_get_extent(type, &lb, &extent);
  const Span span = SpanOf(type);
  return span.begin == 0 && span.end == extent && extent == SizeOf(type);
}

static void Crash(void) { Spoil(NULL, 8); }

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each mpi.h has its own. */

/* Sends and receives. */

/* The last two receives that were posted since a wait for all. */
static struct Posted {
  char* buffer;
  MPI_Count bytes;
  int source, tag;
  const MPI_Request* request;
} posted[2];
static int sent_much, awaits_start;
static void* volatile leaked;
static char last_path[4096];

int MPI_Irecv(void* buffer, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
              MPI_Request* request) {
  if (Planted("overtake")) {
    const struct Posted latest = {buffer, HasNoGaps(type) ? count * SizeOf(type) : 0, source, tag, request};
    posted[0] = posted[1];
    posted[1] = latest;
  }
  if (Planted("wildcard_leak") && source == MPI_ANY_SOURCE) leaked = malloc(40);
  return PMPI_Irecv(buffer, count, type, source, tag, comm, request);
}

int MPI_Isend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  sent_much |= count * SizeOf(type) > kLargeMessage;
  return PMPI_Isend(buffer, count, type, to, tag, comm, request);
}

int MPI_Issend(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
               MPI_Request* request) {
  const int eager = Planted("ssend_early") && to != RankIn(comm) && count * SizeOf(type) < kLongMessage;
  return (eager ? PMPI_Isend : PMPI_Issend)(buffer, count, type, to, tag, comm, request);
}

int MPI_Send_init(const void* buffer, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                  MPI_Request* request) {
  if (Planted("stale_send") && count > 1 && HasNoGaps(type)) {
    buffer = leaked = memcpy(malloc(count * SizeOf(type)), buffer, count * SizeOf(type));
  }
  awaits_start = count > 0;
  return PMPI_Send_init(buffer, count, type, to, tag, comm, request);
}

int MPI_Start(MPI_Request* request) {
  awaits_start = 0;
  return PMPI_Start(request);
}

int MPI_Startall(int count, MPI_Request requests[]) {
  awaits_start = 0;
  return PMPI_Startall(count, requests);
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status) {
  const int result = PMPI_Iprobe(source, tag, comm, flag, status);
  if (Planted("probe_count") && *flag && tag == MPI_ANY_TAG && status != MPI_STATUS_IGNORE)
    PMPI_Status_set_elements(status, MPI_BYTE, 0);
  return result;
}

/* Completion. */

int MPI_Waitall(int count, MPI_Request requests[], MPI_Status statuses[]) {
  const struct Posted first = posted[0], second = posted[1];
  int awaited = 0;
  for (int i = 0; i < count; ++i)
    awaited +=
        requests[i] != MPI_REQUEST_NULL && (&requests[i] == first.request || &requests[i] == second.request);
  const int result = PMPI_Waitall(count, requests, statuses);
  if (awaited == 2 && first.bytes == second.bytes && first.source == second.source &&
      first.tag == second.tag) {
    for (MPI_Count i = 0; i < first.bytes; ++i) {
      const char byte = first.buffer[i];
      first.buffer[i] = second.buffer[i];
      second.buffer[i] = byte;
    }
  }
  memset(posted, 0, sizeof posted);
  if (Planted("waitall_source") && count > 4 && statuses != MPI_STATUSES_IGNORE &&
      statuses[1].MPI_SOURCE >= 0)
    ++statuses[1].MPI_SOURCE;
  return result;
}

int MPI_Test(MPI_Request* request, int* flag, MPI_Status* status) {
  const int was_null = *request == MPI_REQUEST_NULL, result = PMPI_Test(request, flag, status);
  if (Planted("null_status") && was_null && status != MPI_STATUS_IGNORE) status->MPI_TAG = 0;
  return result;
}

int MPI_Test_cancelled(const MPI_Status* status, int* flag) {
  const int result = PMPI_Test_cancelled(status, flag);
  if (Planted("cancel_flag") && *flag) *flag = 0;
  return result;
}

int MPI_Waitany(int count, MPI_Request requests[], int* index, MPI_Status* status) {
  const int starts_with_null = count > 1 && requests[0] == MPI_REQUEST_NULL;
  int nulls = 0;
  for (int i = 0; i < count; ++i) nulls += requests[i] == MPI_REQUEST_NULL;
  if (Planted("waitany_crash") && count > 4 && nulls > 2 && nulls < count) Crash();
  const int result = PMPI_Waitany(count, requests, index, status);
  if (Planted("waitany_index") && starts_with_null && *index > 0) --*index;
  return result;
}

int MPI_Testsome(int count, MPI_Request requests[], int* completed, int indices[], MPI_Status statuses[]) {
  const int result = PMPI_Testsome(count, requests, completed, indices, statuses);
  if (Planted("testsome_twice") && *completed > 2) indices[2] = indices[1];
  return result;
}

int MPI_Waitsome(int count, MPI_Request requests[], int* completed, int indices[], MPI_Status statuses[]) {
  const int result = PMPI_Waitsome(count, requests, completed, indices, statuses);
  if (Planted("waitsome_none") && *completed == MPI_UNDEFINED && count > 0) *completed = 0;
  return result;
}

int MPI_Testall(int count, MPI_Request requests[], int* flag, MPI_Status statuses[]) {
  const MPI_Request last = count > 2 ? requests[count - 1] : MPI_REQUEST_NULL;
  const int result = PMPI_Testall(count, requests, flag, statuses);
  if (Planted("handle_kept") && *flag && count > 2) requests[count - 1] = last;
  return result;
}

int MPI_Request_free(MPI_Request* request) {
  int complete = 1;
  if (Planted("free_active")) PMPI_Request_get_status(*request, &complete, MPI_STATUS_IGNORE);
  if (!complete || (Planted("free_unstarted") && awaits_start)) Crash();
  return PMPI_Request_free(request);
}

int MPI_Finalize(void) {
  if (Planted("finalize") && sent_much) Crash();
  return PMPI_Finalize();
}

/* Collectives. */

int MPI_Bcast(void* buffer, int count, MPI_Datatype type, int root, MPI_Comm comm) {
  const int result = PMPI_Bcast(buffer, count, type, root, comm);
  /* The 10 bytes of a value are followed by padding. */
  if (type == MPI_LONG_DOUBLE && RankIn(comm) == root && (Planted("root_value") || Planted("root_padding")))
    Spoil(buffer, Planted("root_value") ? 9 : 10);
  int on_main_thread = 1;
  if (Planted("thread_bcast")) PMPI_Is_thread_main(&on_main_thread);
  const int far =
      Planted("bcast_byte") && root > 0 && RankIn(comm) == 0 && count * SizeOf(type) > kLongMessage;
  if (far || (!on_main_thread && count * SizeOf(type) > 0)) Spoil(buffer, SpanOf(type).begin);
  return result;
}

int MPI_Allreduce(const void* in, void* out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm) {
  return PMPI_Allreduce(in, out, count, type,
                        Planted("in_place_sum") && in == MPI_IN_PLACE && op == MPI_SUM ? MPI_PROD : op, comm);
}

int MPI_Gatherv(const void* in, int count, MPI_Datatype type, void* out, const int counts[],
                const int places[], MPI_Datatype into, int root, MPI_Comm comm) {
  if (Planted("gatherv_places") && RankIn(comm) == root && MembersOf(comm) == 2 && places[0] > places[1] &&
      counts[0] == counts[1]) {
    const int sorted[] = {places[1], places[0]};
    return PMPI_Gatherv(in, count, type, out, counts, sorted, into, root, comm);
  }
  return PMPI_Gatherv(in, count, type, out, counts, places, into, root, comm);
}

int MPI_Alltoall(const void* in, int count, MPI_Datatype type, void* out, int room, MPI_Datatype into,
                 MPI_Comm comm) {
  while (Planted("alltoall_hang") && MembersOf(comm) > 2 && RankIn(comm) == 1) pause();
  return PMPI_Alltoall(in, count, type, out, room, into, comm);
}

int MPI_Accumulate(const void* from, int count, MPI_Datatype type, int target, MPI_Aint place, int room,
                   MPI_Datatype into, MPI_Op op, MPI_Win window) {
  return PMPI_Accumulate(from, count, type, target, place, room, into,
                         Planted("accumulate_min") && op == MPI_MIN ? MPI_MAX : op, window);
}

/* Counts the displacement in bytes, whatever the window's unit. */
int MPI_Put(const void* from, int count, MPI_Datatype type, int target, MPI_Aint place, int room,
            MPI_Datatype into, MPI_Win window) {
  int *unit = NULL, has_unit = 0;
  if (Planted("put_unit")) PMPI_Win_get_attr(window, MPI_WIN_DISP_UNIT, (void*)&unit, &has_unit);
  return PMPI_Put(from, count, type, target, has_unit && HasNoGaps(into) ? place / *unit : place, room, into,
                  window);
}

/* Files. */

/* Writes zeros into the first hole of the view, as an aggregator that does not read before it writes. */
int MPI_File_write_at_all(MPI_File file, MPI_Offset offset, const void* from, int count, MPI_Datatype type,
                          MPI_Status* status) {
  const int result = PMPI_File_write_at_all(file, offset, from, count, type, status);
  MPI_Offset displacement = 0, first = 0, second = 0;
  MPI_Datatype etype = MPI_DATATYPE_NULL, filetype = MPI_DATATYPE_NULL;
  char representation[MPI_MAX_DATAREP_STRING];
  if (!Planted("write_all_hole")) return result;
  PMPI_File_get_view(file, &displacement, &etype, &filetype, representation);
  if (count * SizeOf(type) < 2 * SizeOf(etype) || !HasNoGaps(etype)) return result;
  PMPI_File_get_byte_offset(file, offset, &first);
  PMPI_File_get_byte_offset(file, offset + 1, &second);
  if (second > first + SizeOf(etype)) {
    const int raw = open(last_path, O_WRONLY);
    if (lseek(raw, second - 1, SEEK_SET) < 0 || write(raw, "", 1) != 1) abort();
    close(raw);
  }
  return result;
}

int MPI_File_open(MPI_Comm comm, const char* path, int mode, MPI_Info info, MPI_File* file) {
  snprintf(last_path, sizeof last_path, "%s", path);
  return PMPI_File_open(comm, path, mode, info, file);
}

/* Communicators. */

int MPI_Comm_split(MPI_Comm comm, int colour, int key, MPI_Comm* part) {
  return PMPI_Comm_split(comm, colour, Planted("split_key") && key < 0 ? 0 : key, part);
}

int MPI_Cart_shift(MPI_Comm comm, int direction, int distance, int* source, int* destination) {
  return PMPI_Cart_shift(comm, direction, Planted("shift_sign") && distance < 0 ? -distance : distance,
                         source, destination);
}

int MPI_Cart_sub(MPI_Comm comm, const int keep[], MPI_Comm* part) {
  if (Planted("sub_grid") && !keep[0]) abort();
  return PMPI_Cart_sub(comm, keep, part);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
