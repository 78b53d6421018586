#include "src/cli/status_line.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

namespace mpifuzz {
namespace {

constexpr std::chrono::milliseconds kTerminalInterval{200}, kPipeInterval{10'000};

// Not fmt::print, which throws if the reader has gone: the results on disk matter more than these lines.
void Write(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string Clockface(double seconds) {
  const auto whole = static_cast<int64_t>(std::ceil(std::max(seconds, 0.0)));
  return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                      : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

StatusLine::StatusLine()
    : terminal_(isatty(STDOUT_FILENO) == 1), due_(terminal_ ? Clock::now() : Clock::now() + kPipeInterval) {}

void StatusLine::Show(const std::string& status) {
  // Ever more seldom in a log, which so has about a hundred of them after a week.
  due_ = Clock::now() + (terminal_ ? kTerminalInterval
                                   : std::max<Clock::duration>(kPipeInterval, (Clock::now() - start_) / 10));
  if (!terminal_) return Print(status);
  Write(fmt::format("\r{}\033[K", status.substr(0, TerminalColumns() - 1)));
  shown_ = true;
}

void StatusLine::Print(const std::string& line) {
  Clear();
  Write(line + "\n");
}

void StatusLine::Clear() {
  if (shown_) Write("\r\033[K");
  shown_ = false;
}

}  // namespace mpifuzz
