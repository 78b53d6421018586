// How the preloaded library tells the keeper of shared-memory files: by symbolic links in its directory.
#pragma once

namespace mpifuzz {

constexpr const char* kScratchVariable = "MPIFUZZ_SCRATCH";
constexpr const char* kSegmentNotePrefix = "segment-note.";

}  // namespace mpifuzz
