/* Turns calls.def into functions that take their arguments as an array of words. Part of bind_library.c. */
#pragma once

#include <mpi.h>
#include <stddef.h>

#include "src/mpi/binding.h"

/* Each pass over the table defines STANDARD for the calls that every library has, and NARROW and WIDE for the
 * others. */
#define CALL(name, area, forms, ...) forms(name, __VA_ARGS__)
#define CALL_C(name, ...) WIDE(name, _c, 2, __VA_ARGS__)
#define PLAIN(name, ...) STANDARD(name, __VA_ARGS__)
#define WITH_C(name, ...) STANDARD(name, __VA_ARGS__) WIDE(name, _c, 2, __VA_ARGS__)
#define WITH_X(name, ...) STANDARD(name, __VA_ARGS__) WIDE(name, _x, 1, __VA_ARGS__)
#define WITH_X_C(name, ...) WITH_C(name, __VA_ARGS__) WIDE(name, _x, 1, __VA_ARGS__)
#define NEW(name, ...) NARROW(name, , 0, __VA_ARGS__)
#define NEW_C(name, ...) NARROW(name, , 0, __VA_ARGS__) WIDE(name, _c, 2, __VA_ARGS__)

/* Optional calls are weak symbols with prototypes of our own: mpi.h may lack them, whatever its MPI_VERSION
 * says. */
#define INT(i) int
#define COUNT(i) MPI_Count
#define TYPE(i) MPI_Datatype
#define COMM(i) MPI_Comm
#define GROUP(i) MPI_Group
#define INFO(i) MPI_Info
#define OP(i) MPI_Op
#define REQUEST(i) MPI_Request
#define WIN(i) MPI_Win
#define PTR(i) void*
#define DISP(i) MPI_Count
#define STANDARD(...)
#define OPTIONAL(name, suffix, form, ...) \
  extern int Optional##name##suffix(__VA_ARGS__) __asm__("MPI_" #name #suffix) __attribute__((weak));

#define NUM(i) int
#define NARROW OPTIONAL
#define WIDE(...)
#include "src/mpi/calls.def"
#undef NUM
#undef NARROW
#undef WIDE

#define NUM(i) MPI_Count
#define NARROW(...)
#define WIDE OPTIONAL
#include "src/mpi/calls.def"
#undef INT
#undef COUNT
#undef NUM
#undef DISP
#undef TYPE
#undef COMM
#undef GROUP
#undef INFO
#undef OP
#undef REQUEST
#undef WIN
#undef PTR
#undef NARROW
#undef STANDARD
#undef OPTIONAL

#define INT(i) a[i]
#define COUNT(i) a[i]
#define NUM(i) a[i]
#define DISP(i) a[i]
#define TYPE(i) (MPI_Datatype)(intptr_t) a[i]
#define COMM(i) (MPI_Comm)(intptr_t) a[i]
#define GROUP(i) (MPI_Group)(intptr_t) a[i]
#define INFO(i) (MPI_Info)(intptr_t) a[i]
#define OP(i) (MPI_Op)(intptr_t) a[i]
#define REQUEST(i) (MPI_Request)(intptr_t) a[i]
#define WIN(i) (MPI_Win)(intptr_t) a[i]
#define PTR(i) (void*)(intptr_t)a[i]
#define NARROW OPTIONAL
#define STANDARD(name, ...)                 \
  static int Call##name(const int64_t* a) { \
    (void)a;                                \
    return MPI_##name(__VA_ARGS__);         \
  }
#define OPTIONAL(name, suffix, form, ...) \
  static int Call##name##suffix(const int64_t* a) { return Optional##name##suffix(__VA_ARGS__); }
#include "src/mpi/calls.def"
#undef STANDARD
#undef OPTIONAL

static void BindCalls(struct mpifuzz_binding* binding) {
#define STANDARD(name, ...) binding->calls[mpifuzz_##name][0] = Call##name;
#define OPTIONAL(name, suffix, form, ...) \
  binding->calls[mpifuzz_##name][form] = Optional##name##suffix ? Call##name##suffix : NULL;
#include "src/mpi/calls.def"
}
