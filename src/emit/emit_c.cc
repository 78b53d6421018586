#include "src/emit/emit_c.h"

#include <fmt/format.h>

#include "src/emit/fold.h"
#include "src/emit/statements.h"
#include "src/plan/planner.h"

namespace mpifuzz {
namespace {

constexpr const char* kExpect = R"(#define EXPECT(got, relation, wanted) \
  if (!((got) relation (wanted))) \
    wrong = 1, fprintf(stderr, "line %d: %s is %lld, expected %s %lld\n", __LINE__, #got, \
                       (long long)(got), #relation, (long long)(wanted))
)";

constexpr const char* kHeapBytes =
    R"(extern size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));
static long heap_bytes(void) {
  if (__sanitizer_get_current_allocated_bytes) return __sanitizer_get_current_allocated_bytes();
#if __GLIBC_PREREQ(2, 33)
  struct mallinfo2 heap = mallinfo2();
#else
  struct mallinfo heap = mallinfo();
#endif
  return heap.uordblks + heap.hblkhd;
}
)";

constexpr const char* kCountWarnings = R"(/* UBSan calls this before each warning. */
static int warnings;
void __ubsan_on_report(void) { warnings++; }
)";

std::string SoilStack() {
  return fmt::format(
      "/* Leaves junk where the library's variables will be, as any larger program does. */\n"
      "static void soil_stack(void) {{\n"
      "  volatile char junk[{0}];\n"
      "  for (int i = 0; i < {0}; i++) junk[i] = {1:#x};\n"
      "  (void)junk[0];\n"
      "}}\n",
      kSoiledStackBytes, kVariablePoison);
}

Lines InSoak(const Lines& body, int64_t runs) {
  Lines window = {"long before = heap_bytes();"};
  window.append_range(Block(fmt::format("for (int run = 0; run < {}; run++)", runs), body));
  window.push_back(fmt::format("long growth = (heap_bytes() - before) / {};", runs));
  window.emplace_back("if (window == 0 || growth < leak) leak = growth;");
  Lines lines = {"long leak = 0;"};
  lines.append_range(Block(fmt::format("for (int window = 0; window < {}; window++)", kSoakWindows), window));
  lines.push_back(fmt::format("if (leak >= {})", kLeakBytesPerRun));
  lines.emplace_back(
      R"(  wrong = 1, fprintf(stderr, "each run takes %ld more bytes of heap, expected none\n", leak);)");
  return lines;
}

Lines InLoop(Lines body, const Case& c) {
  if (c.ranks > 1) body.emplace_back("if (wrong) MPI_Abort(MPI_COMM_WORLD, 1);");
  return Block(fmt::format("for (long run = 0; run < {}{}; run++)", c.runs, c.ranks > 1 ? "" : " && !wrong"),
               body);
}

// The folded statements of each thread.
std::vector<Lines> BodiesOf(const Case& c, const ProgramNotes& notes, const std::optional<Failure>& failure,
                            Declarations& declarations) {
  Planner planner;
  std::optional<Focus> focus;
  if (failure) focus = Focus{*failure, planner.Lower(c, failure->rank).ops[failure->op], notes.with_context};
  std::vector<Folder> folders;
  for (int rank = 0; rank < c.ranks; ++rank) {
    const std::vector<Lines> threads = StatementsOf(planner.Lower(c, rank), focus, declarations);
    folders.resize(threads.size());
    for (size_t thread = 0; thread < threads.size(); ++thread) folders[thread].AddRank(threads[thread]);
  }
  std::vector<Lines> bodies;
  bodies.reserve(folders.size());
  for (const Folder& folder : folders) bodies.push_back(folder.Finish(declarations));
  if (HasMark(c, Mark::kSoak)) bodies[0] = InSoak(bodies[0], std::get<Marker>(c.steps.back()).times);
  if (c.runs > 1) bodies[0] = InLoop(std::move(bodies[0]), c);
  if (bodies.size() == 1) declarations.TakeFirstValues(bodies[0]);
  return bodies;
}

// Everything from the variables on. Threads share theirs with main, so they are then static.
std::string FunctionsOf(const std::vector<Lines>& bodies, const Declarations& declarations,
                        std::optional<Failure::Kind> failure) {
  const bool threaded = bodies.size() > 1;
  const bool asks_rank = std::ranges::any_of(bodies, [](const Lines& body) {
    const std::string text = TextOf(body);
    size_t at = text.find("rank");
    while (at != std::string::npos && text[at - 1] == '_') at = text.find("rank", at + 1);
    return at != std::string::npos;
  });
  Lines variables = {fmt::format("{}int wrong = 0{};", threaded ? "static " : "", asks_rank ? ", rank" : "")};
  variables.append_range(declarations.OfVariables(threaded));
  std::string text = threaded ? Wrapped(variables) + "\n" : "";
  for (size_t thread = 1; thread < bodies.size(); ++thread) {
    text += fmt::format("static void *thread_{}(void *nothing) {{\n{}  return nothing;\n}}\n\n", thread,
                        Wrapped(Indented(bodies[thread])));
  }
  Lines main = !threaded ? Lines{"MPI_Init(NULL, NULL);"}
                         : Lines{"int level;", fmt::format("pthread_t threads[{}];", bodies.size() - 1),
                                 "MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &level);",
                                 "if (level != MPI_THREAD_MULTIPLE) return MPI_Finalize();"};
  if (!threaded) main.append_range(variables);
  main.append_range(declarations.Poisoning());
  if (asks_rank) main.emplace_back("MPI_Comm_rank(MPI_COMM_WORLD, &rank);");
  if (failure == Failure::kError) {
    main.append_range(Lines{"MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);",
                            "MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);"});
  }
  main.append_range(bodies[0]);
  main.append_range(Lines{"MPI_Finalize();", failure == Failure::kSanitizerWarning
                                                 ? "return wrong || warnings;"
                                                 : "return wrong;"});
  return fmt::format("{}int main(void) {{\n{}}}\n", text, Wrapped(Indented(main)));
}

}  // namespace

std::string EmitC(const Case& c, const ProgramNotes& notes, const std::optional<Failure>& failure) {
  Declarations declarations;
  const std::vector<Lines> bodies = BodiesOf(c, notes, failure, declarations);
  const std::string functions =
      FunctionsOf(bodies, declarations, failure ? std::optional(failure->kind) : std::nullopt);
  const auto uses = [&](auto... words) { return (functions.contains(words) || ...); };

  std::string text = fmt::format("/* {}.\n * ranks: {}\n * env:", CommentText(notes.title), c.ranks);
  for (const std::string& setting : notes.env) text += " " + CommentText(setting);
  text +=
      notes.library.empty() ? "\n */\n" : fmt::format("\n * seen on: {} */\n", CommentText(notes.library));
  for (const auto& [header, used] : {std::pair("malloc.h", uses("heap_bytes(")),
                                     {"mpi.h", true},
                                     {"pthread.h", uses("pthread_")},
                                     {"stdio.h", true},
                                     {"stdlib.h", uses("malloc(", "wchar_t", "file_of(")},
                                     {"string.h", uses("memset(", "memcpy(", "load_file(")}}) {
    if (used) text += fmt::format("#include <{}>\n", header);
  }
  for (const auto& [helper, used] :
       {std::pair(std::string(kExpect), uses("EXPECT(")),
        {kHeapBytes, uses("heap_bytes(")},
        {kCountWarnings, uses("|| warnings")},
        {SoilStack(), uses("soil_stack(")},
        {Wrapped(declarations.definitions()), !declarations.definitions().empty()}}) {
    if (used) text += "\n" + helper;
  }
  return text + "\n" + functions;
}

}  // namespace mpifuzz
