// What the preloaded library is told, and how it tells the keeper of files: by symbolic links in its
// directory.
#pragma once

namespace mpifuzz {

constexpr const char* kScratchVariable = "MPIFUZZ_SCRATCH";
constexpr const char* kSegmentNotePrefix = "segment-note.";

// Set where no network card will be used.
constexpr const char* kNoNetworkVariable = "MPIFUZZ_NO_NETWORK";

// Set for a program whose ranks must take turns on a core, though its library would spin.
constexpr const char* kShareCoresVariable = "MPIFUZZ_SHARE_CORES";

}  // namespace mpifuzz
