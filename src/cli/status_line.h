// Standard output with a status that a terminal redraws in place, and a pipe gets now and then.
#pragma once

#include <string>

#include "src/launch/deadline.h"

namespace mpifuzz {

// Such as 1:05.
std::string Clockface(double seconds);

class StatusLine {
 public:
  StatusLine();
  ~StatusLine() { Clear(); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  bool terminal() const { return terminal_; }
  // Whether it is time for the next Show.
  bool Due() const { return Clock::now() >= due_; }
  void Show(const std::string& status);
  // A line that stays.
  void Print(const std::string& line);

 private:
  void Clear();

  bool terminal_, shown_ = false;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point due_;
};

}  // namespace mpifuzz
