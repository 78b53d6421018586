/* What the library says of itself before MPI_Init. Compiled against the user's mpi.h. The PMPI names keep a
 * preloaded layer out of it. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>

#include "src/mpi/binding.h"

enum { kNameRoom = 256, kTextRoom = 8192 };

int mpifuzz_print_version(void) {
  static char version[MPI_MAX_LIBRARY_VERSION_STRING];
  int length = 0;
  PMPI_Get_library_version(version, &length);
  printf("version: %s\n", version);
  return 0;
}

static long long NumberOf(int index, MPI_Datatype type) {
  union {
    int narrow;
    long long wide;
    char room[64];
  } value = {.wide = 0};
  const int is_wide = type == MPI_UNSIGNED_LONG || type == MPI_UNSIGNED_LONG_LONG || type == MPI_COUNT;
  MPI_T_cvar_handle handle = MPI_T_CVAR_HANDLE_NULL;
  int count = 0;
  if (!is_wide && type != MPI_INT && type != MPI_UNSIGNED) return 0;
  if (PMPI_T_cvar_handle_alloc(index, NULL, &handle, &count) != MPI_SUCCESS) return 0;
  if (count == 1) PMPI_T_cvar_read(handle, &value);
  PMPI_T_cvar_handle_free(&handle);
  return is_wide ? value.wide : value.narrow;
}

static void PrintChoices(MPI_T_enum choices) {
  char name[kNameRoom] = "";
  int count = 0, room = kNameRoom;
  if (choices == MPI_T_ENUM_NULL || PMPI_T_enum_get_info(choices, &count, name, &room) != MPI_SUCCESS) return;
  for (int i = 0, value = 0; i < count; ++i) {
    room = kNameRoom;
    if (PMPI_T_enum_get_item(choices, i, &value, name, &room) == MPI_SUCCESS) printf("choice: %s\n", name);
  }
}

int mpifuzz_print_variables(void) {
  int level = 0, count = 0;
  if (PMPI_T_init_thread(MPI_THREAD_SINGLE, &level) != MPI_SUCCESS) return 1;
  PMPI_T_cvar_get_num(&count);
  for (int i = 0; i < count; ++i) {
    char name[kNameRoom] = "", text[kTextRoom] = "";
    int name_room = kNameRoom, text_room = kTextRoom, verbosity = 0, bound_to = 0, scope = 0;
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_T_enum choices = MPI_T_ENUM_NULL;
    if (PMPI_T_cvar_get_info(i, name, &name_room, &verbosity, &type, &choices, text, &text_room, &bound_to,
                             &scope) != MPI_SUCCESS ||
        bound_to != MPI_T_BIND_NO_OBJECT)
      continue;
    printf("variable: %s %lld\n", name, NumberOf(i, type));
    PrintChoices(choices);
    for (const char* line = strtok(text, "\n"); line != NULL; line = strtok(NULL, "\n"))
      printf("text: %s\n", line);
  }
  return fflush(stdout);
}
