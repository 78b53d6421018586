#include "src/tape/journal.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <bit>
#include <chrono>
#include <cstring>
#include <string>

#include "src/case/errors.h"
#include "src/case/setup.h"
#include "src/model/copy_text.h"

namespace mpifuzz {
namespace {

size_t HashOf(std::span<const int64_t> words) {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(words.data()), words.size_bytes()});
}

void NoteSettings(Tape& tape) {
  size_t used = 0;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view setting = *entry;
    for (const std::string_view prefix : kSettingPrefixes) {
      if (setting.starts_with(prefix) && used + setting.size() + 2 < tape.settings.size())
        used += setting.copy(&tape.settings[used], setting.size()) + 1;
    }
  }
}

// False for a module of the library, such as its Fortran bindings, or of ours.
bool NoteCaller(const void* address, Use& use) {
  Dl_info found{};
  link_map* module = nullptr;
  if (dladdr1(address, &found, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return false;
  const std::string_view path = module->l_name;
  if (path.substr(path.rfind('/') + 1).starts_with("libmpi")) return false;
  use.offset = reinterpret_cast<uintptr_t>(address) - 1 - module->l_addr;
  CopyText(path, use.module);
  return !path.empty() || readlink("/proc/self/exe", use.module.data(), use.module.size() - 1) > 0;
}

}  // namespace

Journal::Journal(const char* folder, const mpifuzz_library& library) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  std::string path = std::string(folder) + "/" + std::to_string(now.count()) + "-XXXXXX.tape";
  file_ = mkostemps(path.data(), static_cast<int>(std::strlen(".tape")), O_CLOEXEC);
  // A page that the disk has no room for would crash the program.
  if (file_ >= 0) errno = posix_fallocate(file_, 0, sizeof(Tape));
  if (errno == 0)
    tape_ = static_cast<Tape*>(mmap(nullptr, sizeof(Tape), PROT_READ | PROT_WRITE, MAP_SHARED, file_, 0));
  if (tape_ == nullptr || tape_ == MAP_FAILED)
    throw SetupError("cannot write " + path + ": " + std::strerror(errno));
  mpifuzz_comm world{};
  library.describe(library.world, &world);
  tape_->rank = world.rank;
  tape_->ranks = world.members;
  tape_->threads = library.threads != 0;
  CopyText(library.version, tape_->version);
  gethostname(tape_->host.data(), tape_->host.size() - 1);
  NoteSettings(*tape_);
  tape_->magic = Tape::kMagic;
}

bool Journal::Append(bool is_type, const void* bytes, size_t count) {
  JournalEntry entry{is_type, static_cast<int64_t>(count)};
  const std::array<iovec, 2> parts = {{{&entry, sizeof entry}, {const_cast<void*>(bytes), count}}};
  const auto total = static_cast<int64_t>(sizeof entry + count);
  if (bytes_ + total > kMostJournalBytes) return false;
  const bool written = pwritev(file_, parts.data(), parts.size(), int64_t{sizeof(Tape)} + bytes_) == total;
  // Nothing may follow a part of one.
  bytes_ = written ? bytes_ + total : kMostJournalBytes;
  return written;
}

int32_t Journal::AddType(std::span<const int64_t> words) {
  const size_t hash = HashOf(words);
  if (const auto known = types_.find(hash); known != types_.end()) return known->second;
  if (types_.size() == kMostRecordedTypes || !Append(true, words.data(), words.size_bytes())) {
    ++tape_->lost_types;
    return kUnknownType;
  }
  return types_.emplace(hash, kLeafCount + types_.size()).first->second;
}

int32_t Journal::AddUse(const CallShape& shape, const void* place, Use use, const void* caller) {
  const auto word = [](const Use::Data& data) {
    return int64_t{data.type} * 1024 +
           static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(data.count))) * 4 +
           (data.bottom ? 2 : 0) + (data.uncommitted ? 1 : 0);
  };
  const size_t hash =
      HashOf(std::array<int64_t, 8>{use.view.etype, use.view.filetype, reinterpret_cast<intptr_t>(&shape),
                                    reinterpret_cast<intptr_t>(place), word(use.data[kRead]),
                                    word(use.data[kWritten]), use.op * 2 + (use.in_place ? 1 : 0),
                                    static_cast<int64_t>(std::bit_width(static_cast<uint64_t>(use.number)))});
  if (const auto known = uses_.find(hash); known != uses_.end()) return known->second;
  if (uses_.size() < kMostRecordedUses + types_.size()) {
    CopyText(shape.name, use.call);
    use.kind = shape.kind;
    std::array<void*, 24> frames{};
    const int depth = NoteCaller(caller, use) ? 0 : backtrace(frames.data(), frames.size());
    for (int i = 0; i < depth && !NoteCaller(frames[i], use);) ++i;
    if (Append(false, &use, sizeof use)) return uses_.emplace(hash, uses_.size()).first->second;
  }
  ++tape_->lost_uses;
  return -1;
}

}  // namespace mpifuzz
