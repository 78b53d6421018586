// The C statements that allocate, fill, check and free the buffers of one rank's plan.
#pragma once

#include <optional>

#include "src/emit/names.h"
#include "src/plan/failure.h"
#include "src/plan/images.h"

namespace mpifuzz {

class BufferCode {
 public:
  // Buffers have their exact size, for the sake of sanitizers. Only `guarded` gets guard zones.
  BufferCode(const Plan& plan, Names& names, std::optional<int32_t> guarded);

  void Prepare(const Op& op, Lines& statements);
  void Remember(const Op& op, Lines& statements);
  // With a failure, a long buffer is checked only around the wrong byte.
  void Verify(const Op& op, const Failure* failure, Lines& statements);
  void SortBySource(const Op& op, Lines& statements);
  // For the ops from kCopy to kRemoveFile.
  Lines Move(const Op& op);
  // Frees what the last epoch allocated, or everything.
  void Free(bool lasting_too, Lines& statements);

 private:
  int32_t Owner(int32_t index) const {
    return plan_.buffers[index].reuses == Buffer::kNone ? index : plan_.buffers[index].reuses;
  }
  bool Guarded(int32_t index) const { return guarded_ && Owner(*guarded_) == Owner(index); }
  void Allocate(int32_t index, const std::string& bytes, Lines& statements);
  void FillSource(int32_t index, Lines& statements);
  void CompareBytes(int32_t index, Bounds window, Lines& statements);
  void CompareChecksum(int32_t index, Lines& statements);

  const Plan& plan_;
  Names& names_;
  std::optional<int32_t> guarded_;
  std::map<int32_t, std::string> sizes_, copies_;  // By buffer, as C expressions.
  Images images_;
  Lines allocated_, lasting_;
  int32_t epoch_ = 0;
  // A program's allocations go before its first round, so that the rounds look alike.
  std::optional<size_t> allocation_place_;
};

}  // namespace mpifuzz
