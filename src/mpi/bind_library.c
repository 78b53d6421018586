/* Starts the library and describes it to the executor. Compiled against the user's mpi.h. */
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#include "src/mpi/bind_calls.h"
#include "src/mpi/binding.h"
#include "src/mpi/optional_types.h"

/* The executor keeps handles and addresses in 64 bits. */
typedef char Needs64BitTypes[sizeof(MPI_Aint) == 8 && sizeof(MPI_Count) == 8 ? 1 : -1];

/* A library without MPI-IO lacks these along with the calls that take them. */
#ifndef MPI_MODE_RDWR
#define MPI_MODE_RDWR 0
#define MPI_MODE_RDONLY 0
#define MPI_MODE_WRONLY 0
#define MPI_MODE_CREATE 0
#define MPI_SEEK_SET 0
#define MPI_SEEK_CUR 0
#define MPI_SEEK_END 0
#endif

static void DescribeError(int code, char* text, int room) {
  char message[MPI_MAX_ERROR_STRING] = "";
  int error_class = MPI_ERR_UNKNOWN, length = 0;
  MPI_Error_class(code, &error_class);
  MPI_Error_string(error_class, message, &length);
  snprintf(text, room, "%s", message);
}

static void MakeProgress(void) {
  int flag = 0;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &flag, MPI_STATUS_IGNORE);
}

struct mpifuzz_binding* mpifuzz_start(int* argc, char*** argv, int with_threads) {
  int level = MPI_THREAD_SINGLE;
  if (with_threads) {
    MPI_Init_thread(argc, argv, MPI_THREAD_MULTIPLE, &level);
  } else {
    MPI_Init(argc, argv);
  }
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);

  const int64_t constants[] = {
#define CONSTANT(name) (int64_t)(intptr_t)MPI_##name,
#include "src/mpi/constants.def"
  };
  const struct mpifuzz_leaf leaves[] = {
#define LEAF(type, bytes, alignment) \
  {(type) != MPI_DATATYPE_NULL, (int64_t)(intptr_t)(type), bytes, alignment},
#define BASIC(name, scalar, scalars, ...) LEAF(MPI_##name, sizeof(scalar) * (scalars), __alignof__(scalar))
#define PAIR(name, ...) LEAF(MPI_##name, 0, 0)
#define F90(name, kind, precision, range, scalar, scalars) \
  {1, 0, sizeof(scalar) * (scalars), __alignof__(scalar)},
#include "src/model/leaves.def"
  };
  static int64_t kept_constants[sizeof constants / sizeof constants[0]];
  static struct mpifuzz_leaf kept_leaves[sizeof leaves / sizeof leaves[0]];
  static char version[MPI_MAX_LIBRARY_VERSION_STRING];
  static struct mpifuzz_binding binding = {
      .version = version,
      .type_bytes = sizeof(MPI_Datatype),
      .request_bytes = sizeof(MPI_Request),
      .status_bytes = sizeof(MPI_Status),
      .comm_bytes = sizeof(MPI_Comm),
      .group_bytes = sizeof(MPI_Group),
      .info_bytes = sizeof(MPI_Info),
      .op_bytes = sizeof(MPI_Op),
      .message_bytes = sizeof(MPI_Message),
      .window_bytes = sizeof(MPI_Win),
      .source_offset = offsetof(MPI_Status, MPI_SOURCE),
      .tag_offset = offsetof(MPI_Status, MPI_TAG),
      .make_progress = MakeProgress,
      .describe_error = DescribeError,
  };
  int length = 0;
  binding.constants = memcpy(kept_constants, constants, sizeof constants);
  binding.leaves = memcpy(kept_leaves, leaves, sizeof leaves);
  binding.asked_for_threads = with_threads;
  binding.threads = level == MPI_THREAD_MULTIPLE;
  BindCalls(&binding);
  MPI_Get_library_version(version, &length);
  MPI_Comm_rank(MPI_COMM_WORLD, &binding.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &binding.ranks);
  return &binding;
}
