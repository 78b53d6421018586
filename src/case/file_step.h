// The step of MPI-IO. docs/windows-and-files.md says what each field means.
#pragma once

#include "src/case/program_steps.h"

namespace mpifuzz {

// Ranks and reproducers name their files by adding to this variable's value.
constexpr const char* kFileStemVariable = "REPRO_FILE";

enum class FileVerb : uint8_t { kWrite, kRead };
constexpr auto NamesOf(FileVerb /*tag*/) { return NameList("write", "read"); }

enum class FilePointer : uint8_t { kNone, kOwn, kShared };
constexpr auto NamesOf(FilePointer /*tag*/) { return NameList("none", "own", "shared"); }

enum class Whence : uint8_t { kSet, kCurrent, kEnd };
constexpr auto NamesOf(Whence /*tag*/) { return NameList("set", "current", "end"); }

enum class FileCall : uint8_t { kBlocking, kNonblocking, kSplit };
constexpr auto NamesOf(FileCall /*tag*/) { return NameList("blocking", "nonblocking", "split"); }

enum class Opening : uint8_t { kReadWrite, kOneWay, kCreate };
constexpr auto NamesOf(Opening /*tag*/) { return NameList("read_write", "one_way", "create"); }

enum class FileQuestion : uint8_t { kNothing, kPosition, kByteOffset, kSize, kView };
constexpr auto NamesOf(FileQuestion /*tag*/) {
  return NameList("nothing", "position", "byte_offset", "size", "view");
}

enum class Toggle : uint8_t { kAutomatic, kEnable, kDisable };
constexpr auto NamesOf(Toggle /*tag*/) { return NameList("automatic", "enable", "disable"); }

// Opens a file of its own, sets views, and writes or reads. The layouts at the file's end are filetypes.
// Every list is taken by the members in turn.
struct FileAccess : Operation {
  FileVerb verb{};
  TypeId etype{};
  Numbers displacements, offsets;
  bool overlay = false, reversed = false;
  bool collective = false;
  FileCall call{};
  FilePointer pointer{};
  Whence seek{};
  Opening open{};
  int64_t cut = 0, tail = 0;
  bool atomic = false, second_view = false;
  FileQuestion ask{};
  // Hints, where 0 leaves one out.
  int64_t cb_buffer_size = 0, cb_nodes = 0, sieve_size = 0;
  Toggle buffering{}, sieving{};
  bool no_indep_rw = false;

  bool Reads() const { return verb == FileVerb::kRead; }
  const std::vector<Piece>& InMemory() const { return Reads() ? into : from; }
  const std::vector<Piece>& Filetypes() const { return Reads() ? from : into; }
  std::vector<Piece>& InMemory() { return Reads() ? into : from; }
  std::vector<Piece>& Filetypes() { return Reads() ? from : into; }
  bool AtBottom() const { return from_bottom || into_bottom; }

  // Reads what it wrote, or the reverse.
  void Reverse() {
    verb = Reads() ? FileVerb::kWrite : FileVerb::kRead;
    std::swap(from, into);
    std::swap(from_bottom, into_bottom);
  }

  static void Fields(auto& self, auto&& visit) {
    DataFields(self, visit);
    visit("etype", self.etype);
    visit("displacements", self.displacements);
    visit("offsets", self.offsets);
    visit("overlay", self.overlay);
    visit("reversed", self.reversed);
    visit("all", self.collective);
    visit("call", self.call);
    visit("pointer", self.pointer);
    visit("seek", self.seek);
    visit("open", self.open);
    visit("cut", self.cut);
    visit("tail", self.tail);
    visit("atomic", self.atomic);
    visit("second_view", self.second_view);
    visit("ask", self.ask);
    visit("cb_buffer_size", self.cb_buffer_size);
    visit("cb_nodes", self.cb_nodes);
    visit("buffering", self.buffering);
    visit("sieving", self.sieving);
    visit("sieve_size", self.sieve_size);
    visit("no_indep_rw", self.no_indep_rw);
    OtherFields(self, visit);
  }
  bool operator==(const FileAccess&) const = default;
};

}  // namespace mpifuzz
