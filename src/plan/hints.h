// An info object for one call.
#pragma once

#include "src/plan/builder.h"

namespace mpifuzz {

class Hints {
 public:
  explicit Hints(Builder& builder) : b_(builder) {}

  void Set(const char* key, const char* value) { Set(key, b_.Text(value)); }
  void Set(const char* key, int64_t value) { Set(key, {.kind = Operand::kDecimal, .value = value}); }
  // MPI_INFO_NULL if nothing is set.
  Operand handle() const { return handle_; }

  void Free() {
    if (handle_.kind == Operand::kValue) b_.Call(Function::kInfo_free, AddressOf(handle_));
  }

 private:
  void Set(const char* key, Operand value) {
    if (handle_.kind != Operand::kValue) {
      handle_ = b_.Declare("info", CType::kInfo);
      b_.Call(Function::kInfo_create, AddressOf(handle_));
    }
    b_.Call(Function::kInfo_set, handle_, b_.Text(key), value);
  }

  Builder& b_;
  Operand handle_ = Named(Constant::kINFO_NULL);
};

}  // namespace mpifuzz
