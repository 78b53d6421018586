/* What the parts of the faulty layer share. */
#pragma once

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static inline int Planted(const char* name) {
  const size_t length = strlen(name);
  const char* at = getenv("FAULT");
  while (at != NULL) {
    if (strncmp(at, name, length) == 0 && (at[length] == ',' || at[length] == '\0')) return 1;
    at = strchr(at, ',');
    if (at != NULL) ++at;
  }
  return 0;
}

static inline MPI_Count SizeOf(MPI_Datatype type) {
  MPI_Count size;
  PMPI_Type_size_x(type, &size);
  return size;
}

/* The bytes that one item spans, as offsets from its buffer. */
typedef struct {
  MPI_Aint begin, end;
} Span;

static inline Span SpanOf(MPI_Datatype type) {
  Span span;
  PMPI_Type_get_true_extent(type, &span.begin, &span.end);
  span.end += span.begin;
  return span;
}

/* By integers, since the buffer may be MPI_BOTTOM. */
static inline void Spoil(const void* buffer, MPI_Aint offset) { *(char*)((MPI_Aint)buffer + offset) ^= 0x5a; }
