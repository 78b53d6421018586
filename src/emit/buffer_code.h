// The C statements that allocate, fill, check and free a plan's buffers.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "src/emit/layout.h"
#include "src/emit/names.h"
#include "src/plan/failure.h"
#include "src/plan/images.h"

namespace mpifuzz {

class BufferCode {
 public:
  // Buffers have their exact size, for the sake of sanitizers. Only `guarded` gets guard zones.
  BufferCode(const Plan& plan, Names& names, std::optional<int32_t> guarded);

  void Prepare(const Op& op, Lines& lines);

  void Remember(const Op& op, Lines& lines);

  // With a failure, a long buffer is checked only around the wrong byte.
  void Verify(const Op& op, const Failure* failure, Lines& lines);

  void Free(int rank, Lines& lines) const;

 private:
  void Allocate(int32_t index, int rank, const std::string& bytes, Lines& lines);
  void FillSource(int32_t index, Lines& lines);
  void CompareBytes(int32_t index, Bytes expected, Bounds window, Lines& lines);
  void CompareChecksum(int32_t index, Bytes expected, Lines& lines);

  const Plan& plan_;
  Names& names_;
  std::optional<int32_t> guarded_;
  std::map<int32_t, std::string> sizes_;  // By buffer, as C expressions.
  Images images_;
  std::vector<std::pair<int, std::string>> allocations_;  // Rank and pointer.
};

}  // namespace mpifuzz
