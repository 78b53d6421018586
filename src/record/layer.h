/* Between the layer, which is compiled against the user's mpi.h, and the recorder, which is not. */
#pragma once

#include <stdint.h> /* NOLINT(*-deprecated-headers) */

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming,modernize-*,*-avoid-c-arrays) */

/* Every argument of an intercepted call is an integer or a pointer, so one word each carries them all on. */
enum { mpifuzz_most_arguments = 13 };
#define MPIFUZZ_WORDS                                                                             \
  intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f, intptr_t g, intptr_t h, \
      intptr_t i, intptr_t j, intptr_t k, intptr_t l, intptr_t m

struct mpifuzz_intercepted {
  const char *name, *kind, *arguments; /* As in recorded_calls.def. */
  const char* symbol;                  /* To pass it on to. */
  void* state;                         /* The recorder's. */
};

struct mpifuzz_comm {
  int rank, members, sources, destinations; /* The last two are of its topology. */
  int inter;
};

struct mpifuzz_library {
  int handle_bytes;
  int64_t world, null_request, null_type, lb, ub, packed;
  intptr_t in_place;
  int proc_null, any_source, any_tag, undefined, order_fortran, distribute_block, distribute_cyclic,
      default_darg;
  const int64_t *leaves, *operators; /* In the order of leaves.def, without the f90 types, and of Operator. */
  int leaf_count, operator_count;
  const char* version;
  int threads;
  void (*describe)(int64_t comm, struct mpifuzz_comm* about);
  int (*world_rank)(int64_t comm, int peer); /* Negative if it has none. */
};

/* The layer's. For after MPI_Init. Only `version` is set if it does not start with `family`. */
void mpifuzz_describe_library(const char* family, struct mpifuzz_library* library);

/* The layer's. The definition that comes after its own, or null. */
void* mpifuzz_next_symbol(const char* name);

/* The recorder's. Makes the call, and gives its result. */
int mpifuzz_intercept(struct mpifuzz_intercepted* call, const intptr_t* words, const void* caller);

/* NOLINTEND(readability-identifier-naming,modernize-*,*-avoid-c-arrays) */

#ifdef __cplusplus
}
#endif
