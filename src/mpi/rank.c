/* The rank program: rank CONTROL [threads], or rank --version|--variables|--probe.
 * mpifuzz compiles it with the user's MPI library at first use.
 * The hooks of sanitizers are here because only the program's own symbols come before those of their runtime.
 */
#define _GNU_SOURCE /* NOLINT(*-reserved-identifier,readability-identifier-naming) */
#include <dlfcn.h>
#include <string.h>

#include "src/mpi/binding.h"

enum { kMostModules = 1024 };
static struct mpifuzz_module modules[kMostModules];
static int module_count;

/* NOLINTBEGIN(*-reserved-identifier,readability-identifier-naming,readability-non-const-parameter) */

/* Each instrumented module calls these two in turn, perhaps more than once. */
void __sanitizer_cov_8bit_counters_init(uint8_t* begin, uint8_t* end) {
  Dl_info file;
  if (module_count == kMostModules || (module_count > 0 && modules[module_count - 1].counters == begin))
    return;
  if (dladdr(begin, &file) == 0) return;
  modules[module_count++] = (struct mpifuzz_module){strdup(file.dli_fname), begin, end - begin, NULL};
}

void __sanitizer_cov_pcs_init(const uintptr_t* begin, const uintptr_t* end) {
  if (module_count > 0 && 2 * modules[module_count - 1].count == (size_t)(end - begin))
    modules[module_count - 1].places = begin;
}

/* GCC's coverage has no table of edges, so it only has to link. */
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ >= 12
__attribute__((no_sanitize_coverage))
#endif
void __sanitizer_cov_trace_pc(void) {
}

void __asan_on_error(void) { mpifuzz_note_report(1); }
void __ubsan_on_report(void) { mpifuzz_note_report(0); }

/* Where memory came from is told by the reproducer. Recording it here would halve the speed. */
const char* __asan_default_options(void) {
  return "malloc_context_size=0:quarantine_size_mb=2:thread_local_quarantine_size_kb=128";
}

/* NOLINTEND(*-reserved-identifier,readability-identifier-naming,readability-non-const-parameter) */

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  if (strcmp(argv[1], "--version") == 0) return mpifuzz_print_version();
  if (strcmp(argv[1], "--variables") == 0) return mpifuzz_print_variables();
  if (strcmp(argv[1], "--probe") == 0) return mpifuzz_probe_transport();
  mpifuzz_prepare();
  struct mpifuzz_binding* const binding = mpifuzz_start(&argc, &argv, argc > 2);
  binding->modules = modules;
  binding->module_count = module_count;
  return mpifuzz_serve(binding, argv[1]);
}
