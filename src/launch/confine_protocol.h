// What the preloaded library is told, and how it tells the keeper of files: by symbolic links in its
// directory.
#pragma once

namespace mpifuzz {

constexpr const char* kScratchVariable = "MPIFUZZ_SCRATCH";
constexpr const char* kSegmentNotePrefix = "segment-note.";

// Set where the route is ours, and so has nothing to do with a GPU.
constexpr const char* kNoGpuVariable = "MPIFUZZ_NO_GPU";

// Set where ranks may be on other hosts, which must reach the listeners.
constexpr const char* kOtherHostsVariable = "MPIFUZZ_OTHER_HOSTS";

// Set for a keeper whose launch has agents, and must not be ended at once.
constexpr const char* kLingerVariable = "MPIFUZZ_LINGER";

// Set for a program whose ranks must take turns on a core, though its library would spin. Its value is the
// slowness of the machine.
constexpr const char* kShareCoresVariable = "MPIFUZZ_SHARE_CORES";

}  // namespace mpifuzz
