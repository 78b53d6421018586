// Writes a rank's file. Each distinct type and use goes in once.
#pragma once

#include <span>
#include <unordered_map>

#include "src/tape/call_shape.h"

namespace mpifuzz {

class Journal {
 public:
  // Throws SetupError.
  Journal(const char* folder, const mpifuzz_library& library);

  Tape& tape() const { return *tape_; }

  // These give its number; kUnknownType or -1 once there are too many.
  int32_t AddType(std::span<const int64_t> words);
  // Uses of one `place` are told apart by their data alone, and keep the first `caller`.
  int32_t AddUse(const CallShape& shape, const void* place, Use use, const void* caller);

 private:
  bool Append(bool is_type, const void* bytes, size_t count);

  int file_ = -1;
  Tape* tape_ = nullptr;
  int64_t bytes_ = 0;
  std::unordered_map<size_t, int32_t> types_, uses_;  // By hash.
};

}  // namespace mpifuzz
