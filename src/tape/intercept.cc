// The entry of the recorder's shared library.
#include <link.h>

#include <cstdio>
#include <string>

#include "src/tape/recorder.h"

namespace mpifuzz {
namespace {

struct State {
  CallShape shape;
  Memo memo{};
};

// Never destroyed, since a program may call MPI as it exits.
Recorder* recorder;
uintptr_t library_begin, library_end;
[[gnu::tls_model("initial-exec")]] thread_local bool inside;

void FindLibrary() {
  dl_iterate_phdr(
      [](dl_phdr_info* module, size_t /*bytes*/, void* symbol) {
        for (const ElfW(Phdr) & segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          const uintptr_t begin = module->dlpi_addr + segment.p_vaddr;
          if (segment.p_type != PT_LOAD || reinterpret_cast<uintptr_t>(symbol) - begin >= segment.p_memsz)
            continue;
          library_begin = begin;
          library_end = begin + segment.p_memsz;
        }
        return 0;
      },
      mpifuzz_next_symbol("PMPI_Comm_rank"));
}

// The program goes on, whatever is in the way.
[[gnu::noinline]] void Start() {
  const char *const folder = std::getenv(kTapesVariable), *const family = std::getenv(kFamilyVariable);
  if (folder == nullptr || family == nullptr || recorder != nullptr) return;
  mpifuzz_library library{};
  mpifuzz_describe_library(family, &library);
  const std::string_view version = library.version;
  std::string problem = "it uses another MPI library; name that with --mpi: ";
  problem += version.substr(0, version.find_first_of(",\n"));
  try {
    FindLibrary();
    if (library.describe != nullptr) recorder = new Recorder(folder, library);
  } catch (const std::exception& error) {
    problem = error.what();
  }
  if (recorder != nullptr) return;
  std::FILE* const file = std::fopen((std::string(folder) + "/" + kProblemFile).c_str(), "we");
  std::fputs(problem.c_str(), file != nullptr ? file : stderr);
  if (file != nullptr) std::fclose(file);
}

[[gnu::noinline]] State& NewStateOf(mpifuzz_intercepted& call) {
  void* state = nullptr;
  auto* const fresh = new State{CallShape(call)};
  if (__atomic_compare_exchange_n(&call.state, &state, fresh, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
    return *fresh;
  delete fresh;
  return *static_cast<State*>(state);
}

State& StateOf(mpifuzz_intercepted& call) {
  void* const state = __atomic_load_n(&call.state, __ATOMIC_ACQUIRE);
  return state != nullptr ? *static_cast<State*>(state) : NewStateOf(call);
}

// Also when an error handler throws.
struct Inside {
  explicit Inside(bool is) { inside = is; }
  ~Inside() { inside = false; }
  Inside(const Inside&) = delete;
  Inside& operator=(const Inside&) = delete;
};

}  // namespace
}  // namespace mpifuzz

[[gnu::visibility("default")]] int mpifuzz_intercept(mpifuzz_intercepted* call, const intptr_t* words,
                                                     const void* caller) {
  using namespace mpifuzz;  // NOLINT(*-using-namespace)
  constexpr int kSomeError = 1;
  auto& [shape, memo] = StateOf(*call);
  if (shape.next == nullptr) return kSomeError;
  // What the library or another layer does on its behalf is not the program's.
  if (inside || reinterpret_cast<uintptr_t>(caller) - library_begin < library_end - library_begin)
    return PassOn(shape, words);
  // These call the program back, which may then complete requests or free types.
  const Inside marked(shape.kind != CallKind::kFinalize && shape.kind != CallKind::kFreeComm);
  if (shape.kind != CallKind::kInit)
    return recorder != nullptr ? recorder->Run(shape, memo, words, caller) : PassOn(shape, words);
  const int result = PassOn(shape, words);
  if (result == 0) Start();
  return result;
}
