/* The C interface between the rank program, which is compiled against the user's mpi.h, and the executor,
 * which is not. Every argument, handle and pointer crosses it as an int64_t. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this is C. */
enum {
#define CALL(name, ...) mpifuzz_##name,
#define CALL_C(...)
#include "src/mpi/calls.def"
#undef CALL
#undef CALL_C
  mpifuzz_function_count
};

typedef int (*mpifuzz_call)(const int64_t* arguments);

struct mpifuzz_leaf {
  int available;
  int64_t handle;
  int bytes, alignment; /* By the user's C compiler; 0 for a pair. */
};

/* A shared library that Clang has given a counter for each edge. */
struct mpifuzz_module {
  const char* path;
  uint8_t* counters;
  size_t count;
  const uintptr_t* places; /* Null if it has no table of them. */
};

struct mpifuzz_binding {
  int rank, ranks;
  const char* version;
  mpifuzz_call calls[mpifuzz_function_count][3]; /* By function and form; null if the library lacks it. */
  int64_t* constants;                            /* In the order of constants.def. */
  const struct mpifuzz_leaf* leaves;             /* In the order of leaves.def. */
  int type_bytes, request_bytes, status_bytes, comm_bytes, group_bytes, info_bytes, op_bytes, message_bytes,
      window_bytes;
  int asked_for_threads, threads; /* MPI_THREAD_MULTIPLE. */
  int source_offset, tag_offset;
  void (*make_progress)(void);
  void (*describe_error)(int code, char* text, int room);
  const struct mpifuzz_module* modules;
  int module_count;
};

enum { mpifuzz_probe_messages = 200, mpifuzz_probe_message_bytes = 1000 };
#define MPIFUZZ_PROBE_END "the probe has ended"
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */

/* Before MPI_Init. */
__attribute__((visibility("default"))) void mpifuzz_prepare(void);

/* What the rank program does in place of serving. Each gives its exit status. */
int mpifuzz_print_version(void);
int mpifuzz_print_variables(void);
int mpifuzz_probe_transport(void);

/* Prints "counted MOMENT TCP_BYTES DEVICE_PACKETS". */
__attribute__((visibility("default"))) void mpifuzz_print_traffic(const char* moment);

/* Calls MPI_Init. */
struct mpifuzz_binding* mpifuzz_start(int* argc, char*** argv, int with_threads);

/* A sanitizer is about to print a report, and then perhaps to end the process. */
__attribute__((visibility("default"))) void mpifuzz_note_report(int stops);

/* Runs the driver's commands until the rank is killed. Returns only if it cannot. */
__attribute__((visibility("default"))) int mpifuzz_serve(const struct mpifuzz_binding* binding,
                                                         const char* control_path);

#ifdef __cplusplus
}
#endif
