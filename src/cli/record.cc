#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "src/case/errors.h"
#include "src/case/print.h"
#include "src/case/text_file.h"
#include "src/cli/commands.h"
#include "src/cli/recording_notes.h"
#include "src/launch/compiler.h"
#include "src/launch/process_state.h"
#include "src/launch/shell_words.h"
#include "src/launch/target.h"
#include "src/recording/file_cases.h"
#include "src/recording/last_calls.h"
#include "src/recording/setup_of.h"
#include "src/recording/type_cases.h"
#include "src/steer/step_traits.h"
#include "src/store/whole_file.h"

namespace mpifuzz {
namespace {

namespace fs = std::filesystem;

volatile pid_t child;

void Add(const char* variable, const std::string& first, const char* separator) {
  const char* const rest = std::getenv(variable);
  setenv(variable, (rest != nullptr && *rest != '\0' ? first + separator + rest : first).c_str(), 1);
}

// It keeps the terminal, the limits and the network that it would have had alone.
int RunWithLayer(Strings command, const fs::path& layer, const fs::path& tapes, const std::string& version) {
  constexpr size_t kLettersOfFamily = 5;
  const std::vector<char*> words = Pointers(command);
  child = fork();
  if (child < 0) throw SetupError(fmt::format("cannot start {}: {}", command[0], std::strerror(errno)));
  if (child == 0) {
    // A launcher ends its ranks at this signal.
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    Add("LD_PRELOAD", layer, " ");
    setenv(kTapesVariable, tapes.c_str(), 1);
    setenv(kFamilyVariable, version.substr(0, kLettersOfFamily).c_str(), 1);
    execvp(words[0], words.data());
    std::perror(words[0]);
    _exit(kCouldNotTest);
  }
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    struct sigaction action = {};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    // What a terminal sends reaches the command too.
    action.sa_sigaction = [](int got, siginfo_t* from, void* /*context*/) {
      if (from->si_code != SI_KERNEL) kill(child, got);
    };
    sigaction(signal, &action, nullptr);
  }
  int status = 0;
  waitpid(child, &status, 0);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) std::signal(signal, SIG_DFL);
  return ShellStatus(status);
}

void WriteCase(const fs::path& file, const Case& c, const Strings& comments) {
  std::string text = PrintCase(c), header;
  for (std::string line : comments) {
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, '?');
    header += "# " + line + "\n";
  }
  WriteWhole(file, text.insert(text.find('\n') + 1, header));
}

std::string Convert(const Recording& recording, const Tuning& tuning, const fs::path& out) {
  const Setup setup = SetupOf(recording, tuning);
  Omissions omissions;
  const auto set_up = [&](Case& c) {
    // A step that is not meant for a setting would have its case skipped.
    if (TraitFinder().Meets(c, tuning.Excluded(setup))) {
      ++omissions["a case that runs without the settings, which are not meant for one of its steps"];
    } else {
      c.setup = setup;
    }
  };
  size_t count = 0;
  fs::create_directories(out / "types");
  const auto write = [&](TypeCase one) {
    set_up(one.c);
    WriteCase(
        out / "types" / fmt::format("{:04}-{}.case", ++count, one.name), one.c,
        {one.calls.empty() ? "Made, but not used" : fmt::format("Used in {}", fmt::join(one.calls, ", "))});
  };
  MakeTypeCases(recording, omissions, write);
  MakeFileCases(recording, omissions, write);
  Case last_calls = CaseOfLastCalls(recording, omissions);
  set_up(last_calls);
  Strings in_flight = CallsInFlight(recording);
  for (std::string& line : in_flight) line = "In flight at the end on " + line.substr(0, line.find(" at "));
  if (!last_calls.steps.empty()) WriteCase(out / "last-calls.case", last_calls, in_flight);
  return RecordingNotes(recording, count, last_calls, omissions);
}

}  // namespace

ExitStatus RecordCommand(const Arguments& arguments) {
  const fs::path out = arguments.out, tapes = fs::absolute(out / ".tapes");
  const Strings& command = arguments.command;
  if (fs::exists(RecordingNotesAt(out)))
    throw InputError(fmt::format("{} holds a recording already; name another folder", out.string()));
  if (command.empty() != fs::exists(tapes)) {
    throw InputError(
        command.empty() ? "record needs a command, as in: mpifuzz record --out DIR -- mpiexec -n 4 ./app"
                        : fmt::format("{} holds an unfinished recording; finish it by record with no command",
                                      out.string()));
  }
  if (!command.empty() && OnPath(command[0]).empty())
    throw InputError(fmt::format("{:?} is no program", command[0]));
  const Library library(arguments.Library());
  if (library.sanitizers().Any())
    throw SetupError("record cannot be preloaded before a sanitizer; name the plain build of the library");
  const std::string version = library.Version();
  const fs::path layer = library.RecordingLayer();
  if (std::error_code error; !fs::create_directories(tapes, error) && error)
    throw InputError(fmt::format("cannot write to the folder {}: {}", out.string(), error.message()));

  const int status = command.empty() ? 0 : RunWithLayer(command, layer, tapes, version);
  const Recording recording = ReadRecording(tapes);
  const std::string problem = fs::exists(tapes / kProblemFile) ? ReadText(tapes / kProblemFile, 1000) : "";
  if (recording.calls == 0 || (recording.uses.empty() && recording.types.empty())) {
    fs::remove_all(tapes);
    throw SetupError(fmt::format(
        "nothing was recorded, and the command's status was {}. {}", status,
        !problem.empty() ? "A process could not be recorded: " + problem
        : recording.launches > 0
            ? "The program moved no data and made no type."
            : "No process returned from MPI_Init with the layer loaded. It must be linked to MPI "
              "dynamically, and its launcher must pass on LD_PRELOAD, MPIFUZZ_TAPES and MPIFUZZ_FAMILY."));
  }
  std::string notes = Convert(recording, TuningOf(library, version, {}, {}), out);
  if (!problem.empty()) notes += "\nA process could not be recorded: " + problem + "\n";
  WriteWhole(RecordingNotesAt(out), notes);
  fs::remove_all(tapes);
  fmt::print(stderr, "{}\nCheck it with: mpifuzz replay {}\n", notes, out.string());
  return static_cast<ExitStatus>(status);
}

}  // namespace mpifuzz
