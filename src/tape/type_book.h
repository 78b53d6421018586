// Which type each of a program's handles stands for, going by the constructors' arguments alone.
#pragma once

#include "src/tape/journal.h"

namespace mpifuzz {

class TypeBook {
 public:
  struct Entry {
    int32_t type = kUnknownType;
    bool committed = true;
    int64_t holders = 1;  // MPI_Type_get_contents can give out a handle again.
  };

  TypeBook(const mpifuzz_library& library, Journal& journal);

  Entry Of(int64_t handle) const;
  // Changes whenever the meaning of a handle may have.
  uint64_t edition() const { return edition_; }

  // Before a constructor runs, so that a crash in it has its type. Also gives where the new handle goes.
  std::pair<Entry, intptr_t> Describe(const CallWords& call);
  std::pair<Entry, intptr_t> DescribeF90(const CallWords& call) const;
  void Bind(int64_t handle, const Entry& entry);
  void BindContents(const CallWords& call);
  void Commit(int64_t handle);
  void Free(int64_t handle);

 private:
  int64_t Spelled(Meaning meaning, int64_t value) const;

  const mpifuzz_library& library_;
  Journal& journal_;
  std::unordered_map<int64_t, Entry> entries_;
  std::vector<std::vector<int32_t>> children_;  // By derived type.
  std::vector<int64_t> words_;
  uint64_t edition_ = 1;
};

}  // namespace mpifuzz
