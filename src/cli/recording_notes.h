// recording.txt: what a recording says beyond its cases.
#pragma once

#include "src/case/case.h"
#include "src/recording/recording.h"

namespace mpifuzz {

inline std::filesystem::path RecordingNotesAt(const std::filesystem::path& folder) {
  return folder / "recording.txt";
}

std::string RecordingNotes(const Recording& recording, size_t type_cases, const Case& last_calls,
                           Omissions omissions);

// For each rank that ended inside a call, that call and its place in the program.
std::vector<std::string> CallsInFlight(const Recording& recording);

}  // namespace mpifuzz
