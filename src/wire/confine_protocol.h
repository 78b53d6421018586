// What the preloaded library is told, and how it tells the keeper of files: by symbolic links in its
// directory.
#pragma once

#include <csignal>

namespace mpifuzz {

constexpr const char* kScratchVariable = "MPIFUZZ_SCRATCH";
constexpr const char* kSegmentNotePrefix = "segment-note.";

// Set for a keeper that is to keep a second folder, of the same name as its first, in this one.
constexpr const char* kSecondParentVariable = "MPIFUZZ_SECOND_PARENT";
// Set where the route is ours, and so has nothing to do with a GPU.
constexpr const char* kNoGpuVariable = "MPIFUZZ_NO_GPU";

// Set where ranks may be on other hosts, which must reach the listeners.
constexpr const char* kOtherHostsVariable = "MPIFUZZ_OTHER_HOSTS";

// Set for a keeper whose launch has agents, and must not be ended at once.
constexpr const char* kLingerVariable = "MPIFUZZ_LINGER";

// Set for a program whose ranks must take turns on a core, though its library would spin. Its value is the
// slowness of the machine.
constexpr const char* kShareCoresVariable = "MPIFUZZ_SHARE_CORES";

// A rank whose private memory passes this, and the bytes that the variable gives, gets the signal.
constexpr long kFreeMemoryBytes = 1L << 30;
constexpr const char* kMemoryVariable = "MPIFUZZ_MEMORY";
constexpr int kOutOfMemorySignal = SIGXCPU;

// A void(long bytes), by which a rank says that its case needs only so many of them. The limit then counts
// from its size at the first call, and never falls.
constexpr const char* kNeedMemoryFunction = "mpifuzz_need_memory";

}  // namespace mpifuzz
