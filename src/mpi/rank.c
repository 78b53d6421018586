/* The rank program. mpifuzz compiles it against the user's MPI library at first use. */
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "src/mpi/binding.h"
#include "src/mpi/optional_types.h"

/* The executor keeps handles and addresses in 64 bits. */
typedef char Needs64BitTypes[sizeof(MPI_Aint) == 8 && sizeof(MPI_Count) == 8 ? 1 : -1];

#define IGNORE(...)

/* The _x and _c forms are weak symbols with prototypes of our own: mpi.h may lack them, whatever its
 * MPI_VERSION says. */
#define INT(i) int
#define NUM(i) MPI_Count
#define DISP(i) MPI_Count
#define TYPE(i) MPI_Datatype
#define COMM(i) MPI_Comm
#define PTR(i) void*
#define OPTIONAL(name, ...) \
  extern int Optional##name(__VA_ARGS__) __asm__("MPI_" #name) __attribute__((weak));
#define PLAIN IGNORE
#define ONLY_C(name, ...) OPTIONAL(name##_c, __VA_ARGS__)
#define WITH_C ONLY_C
#define WITH_X(name, ...) OPTIONAL(name##_x, __VA_ARGS__)
#define WITH_X_C(name, ...) WITH_X(name, __VA_ARGS__) ONLY_C(name, __VA_ARGS__)
#include "src/mpi/calls.def"
#undef INT
#undef NUM
#undef DISP
#undef TYPE
#undef COMM
#undef PTR
#undef OPTIONAL
#undef PLAIN
#undef WITH_C
#undef WITH_X

#define INT(i) a[i]
#define NUM(i) a[i]
#define DISP(i) a[i]
#define TYPE(i) (MPI_Datatype)(intptr_t) a[i]
#define COMM(i) (MPI_Comm)(intptr_t) a[i]
#define PTR(i) (void*)(intptr_t)a[i]
#define OPTIONAL(name, ...) \
  static int Call##name(const int64_t* a) { return Optional##name(__VA_ARGS__); }
#define PLAIN(name, ...) \
  static int Call##name(const int64_t* a) { return MPI_##name(__VA_ARGS__); }
#define WITH_C(name, ...) PLAIN(name, __VA_ARGS__) ONLY_C(name, __VA_ARGS__)
#define WITH_X(name, ...) PLAIN(name, __VA_ARGS__) OPTIONAL(name##_x, __VA_ARGS__)
#include "src/mpi/calls.def" /* NOLINT(readability-duplicate-include) */
#undef OPTIONAL
#undef PLAIN
#undef ONLY_C
#undef WITH_X

static void BindCalls(struct mpifuzz_binding* binding) {
#define OPTIONAL(name, form, suffix) \
  binding->calls[mpifuzz_##name][form] = Optional##name##suffix ? Call##name##suffix : NULL;
#define PLAIN(name, ...) binding->calls[mpifuzz_##name][0] = Call##name;
#define ONLY_C(name, ...) OPTIONAL(name, 2, _c)
#define WITH_X(name, ...) PLAIN(name, __VA_ARGS__) OPTIONAL(name, 1, _x)
#include "src/mpi/calls.def" /* NOLINT(readability-duplicate-include) */
}

static void DescribeError(int code, char* text, int room) {
  char message[MPI_MAX_ERROR_STRING] = "";
  int error_class = MPI_ERR_UNKNOWN, length = 0;
  MPI_Error_class(code, &error_class);
  MPI_Error_string(error_class, message, &length);
  snprintf(text, room, "%s", message);
}

static void DuplicateComm(int64_t* comm) {
  MPI_Comm fresh = MPI_COMM_NULL;
  if (MPI_Comm_dup((MPI_Comm)(intptr_t)*comm, &fresh) == MPI_SUCCESS) *comm = (int64_t)(intptr_t)fresh;
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  if (argc < 2) return 2;
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);

  int64_t constants[] = {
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
  static char version[MPI_MAX_LIBRARY_VERSION_STRING];
  static struct mpifuzz_binding binding = {
      .version = version,
      .type_bytes = sizeof(MPI_Datatype),
      .request_bytes = sizeof(MPI_Request),
      .status_bytes = sizeof(MPI_Status),
      .source_offset = offsetof(MPI_Status, MPI_SOURCE),
      .tag_offset = offsetof(MPI_Status, MPI_TAG),
      .duplicate_comm = DuplicateComm,
      .describe_error = DescribeError,
  };
  int length = 0;
  binding.constants = constants;
  binding.leaves = leaves;
  BindCalls(&binding);
  MPI_Get_library_version(version, &length);
  MPI_Comm_rank(MPI_COMM_WORLD, &binding.rank);
  MPI_Comm_size(MPI_COMM_WORLD, &binding.ranks);

  return mpifuzz_serve(&binding, argv[1]);
}
