#include "src/executor/stack_walk.h"

#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <span>

namespace mpifuzz {
namespace {

constexpr int kMaxFrames = 16;

struct Walk {
  uintptr_t address = 0;
  uint64_t site = 0;
  int frames = 0;
  bool left_handler = false, done = false;
};

// dladdr would also search the file's symbols, which takes longer than all the rest of a fault.
int LookInFile(dl_phdr_info* file, size_t /*size*/, void* data) {
  Walk& walk = *static_cast<Walk*>(data);
  const uintptr_t offset = walk.address - file->dlpi_addr;
  for (const auto& segment : std::span(file->dlpi_phdr, file->dlpi_phnum)) {
    if (segment.p_type != PT_LOAD || offset - segment.p_vaddr >= segment.p_memsz) continue;
    if (std::strstr(file->dlpi_name, "/libexecutor.so") != nullptr) {
      walk.done = walk.left_handler;
      return 1;
    }
    const bool in_libc = std::strstr(file->dlpi_name, "/libc.so") != nullptr ||
                         std::strstr(file->dlpi_name, "vdso") != nullptr;
    walk.left_handler = true;
    walk.done = !in_libc;
    walk.site = in_libc ? 0 : offset;
    return 1;
  }
  return 0;
}

_Unwind_Reason_Code LookAtFrame(_Unwind_Context* frame, void* data) {
  Walk& walk = *static_cast<Walk*>(data);
  walk.address = _Unwind_GetIP(frame);
  const bool mapped = dl_iterate_phdr(LookInFile, &walk) != 0;
  return !mapped || walk.done || ++walk.frames == kMaxFrames ? _URC_END_OF_STACK : _URC_NO_REASON;
}

struct Listing {
  std::span<char> room;
  int frames = 0;
};

_Unwind_Reason_Code ListFrame(_Unwind_Context* frame, void* data) {
  constexpr int kMostListed = 24;
  Listing& listing = *static_cast<Listing*>(data);
  const uintptr_t address = _Unwind_GetIP(frame);
  Dl_info place{};
  if (dladdr(reinterpret_cast<void*>(address), &place) == 0)
    return _URC_END_OF_STACK;  // NOLINT(*-int-to-ptr)
  const char* const slash = std::strrchr(place.dli_fname, '/');
  const char* const file = slash != nullptr ? slash + 1 : place.dli_fname;
  if (std::strncmp(file, "rank-", 5) == 0) return _URC_END_OF_STACK;
  // A handler of ours, and what it interrupted in the C library, say nothing about the MPI library.
  if (std::strcmp(file, "libexecutor.so") == 0 ||
      (listing.frames == 0 && std::strncmp(file, "libc.so", 7) == 0))
    return _URC_NO_REASON;
  const int bytes = std::snprintf(listing.room.data(), listing.room.size(), "  %s (%s+%#lx)\n",
                                  place.dli_sname != nullptr ? place.dli_sname : "?", place.dli_fname,
                                  address - reinterpret_cast<uintptr_t>(place.dli_fbase));
  if (bytes >= std::ssize(listing.room)) return _URC_END_OF_STACK;
  listing.room = listing.room.subspan(bytes);
  return ++listing.frames == kMostListed ? _URC_END_OF_STACK : _URC_NO_REASON;
}

}  // namespace

size_t DescribeStack(std::span<char> text) {
  Listing listing{text};
  _Unwind_Backtrace(ListFrame, &listing);
  return text.size() - listing.room.size();
}

uint64_t FaultSite() {
  Walk walk;
  _Unwind_Backtrace(LookAtFrame, &walk);
  return walk.site;
}

}  // namespace mpifuzz
