#include "src/instrument/build_step.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "src/case/errors.h"

namespace mpifuzz {
namespace {

constexpr Seconds kPollInterval{0.25};
constexpr size_t kQuotedBytes = 2000;

}  // namespace

BuildLog::BuildLog(std::filesystem::path file, Show show)
    : file_(std::move(file)), out_(file_), show_(std::move(show)) {
  if (!out_) throw InputError(fmt::format("cannot write {}: {}", file_.string(), std::strerror(errno)));
}

void BuildLog::Run(const BuildStep& step) {
  out_ << fmt::format("== {}: {}\n", step.name, fmt::join(step.command, " "));
  Strings command = {"/usr/bin/env", "-C", step.folder};
  command.append_range(step.command);
  // The test programs of configure leak, and the build's own tools are sanitized too.
  Job job(Job::NewScratch(std::filesystem::temp_directory_path()), command,
          {"ASAN_OPTIONS=detect_leaks=0:detect_odr_violation=0", "LC_ALL=C"});
  const Clock::time_point start = Clock::now();
  std::optional<int> status;
  size_t logged_bytes = 0;
  for (int64_t lines = 0; !status;) {
    status = job.WaitFor(kPollInterval);
    const std::string more = job.Output(logged_bytes, Job::kAll);
    logged_bytes += more.size();
    lines += std::ranges::count(more, '\n');
    out_ << more << std::flush;
    show_({step.name, Clock::now() - start, lines, status.has_value()});
  }
  if (*status == 0) return;
  std::string end = job.Output(logged_bytes - std::min(logged_bytes, kQuotedBytes));
  if (logged_bytes > kQuotedBytes) end.erase(0, end.find('\n') + 1);
  throw SetupError(fmt::format("the step '{}' failed with status {}. Its output ends:\n{}The whole log is {}",
                               step.name, *status, end, file_.string()));
}

}  // namespace mpifuzz
