#include "src/executor/frame.h"

namespace mpifuzz {

Frame::Frame(const mpifuzz_binding& binding)
    : binding_(binding),
      widths_{sizeof(int),          sizeof(int64_t),       sizeof(int64_t),      sizeof(int64_t),
              binding.type_bytes,   binding.request_bytes, binding.status_bytes, binding.comm_bytes,
              binding.group_bytes,  binding.info_bytes,    binding.op_bytes,     binding.message_bytes,
              binding.window_bytes, sizeof(void*),         sizeof(char),         sizeof(void*)} {}

void Frame::LayOut(const Plan& plan) {
  const auto bytes_of = [this](const Variable& v) {
    return static_cast<size_t>(std::max(v.length, 1)) * WidthOf(v.type);
  };
  // Under ASan a gap follows each, so that the library cannot read past an array unseen.
  const auto words_of = [&, gap = HasAsan() ? 2 : 0](const Variable& v) {
    return (bytes_of(v) + 7) / 8 + gap;
  };
  size_t words = 0;
  for (const Variable& variable : plan.variables) words += words_of(variable);
  Allow(variables_.data(), variables_.size() * sizeof(uint64_t));
  // The spare words take a small overrun of the last array, which its checks then show.
  variables_.assign(words + 16, kPoisonWord);
  Forbid(variables_.data(), variables_.size() * sizeof(uint64_t));
  slots_.resize(plan.variables.size());
  uint64_t* next = variables_.data();
  for (size_t i = 0; i < slots_.size(); next += words_of(plan.variables[i++])) {
    slots_[i] = {reinterpret_cast<uint8_t*>(next), WidthOf(plan.variables[i].type)};
    Allow(next, bytes_of(plan.variables[i]));
  }
  const size_t list_words = plan.lists.size() * words_of_item_;
  if (lists_.size() < list_words) {
    Allow(lists_.data(), lists_.size() * sizeof(uint64_t));
    lists_.resize(list_words);
  }
  Forbid(lists_.data(), list_words * sizeof(uint64_t));
}

void Frame::FreeOwnedTypes(const Plan& plan) const {
  const int width = WidthOf(CType::kDatatype);
  const int64_t null = binding_.constants[static_cast<int>(Constant::kDATATYPE_NULL)];
  const int64_t unset = Load(reinterpret_cast<const uint8_t*>(&kPoisonWord), width);
  for (int32_t i = 0; i < std::ssize(plan.variables); ++i) {
    const Variable& variable = plan.variables[i];
    for (int64_t at = 0; variable.owned && at < std::max(variable.length, 1); ++at) {
      const uint8_t* const slot = slots_[i].address + at * width;
      const int64_t handle = Load(slot, width), argument = reinterpret_cast<int64_t>(slot);
      if (handle != null && handle != unset) binding_.calls[mpifuzz_Type_free][0](&argument);
    }
  }
}

}  // namespace mpifuzz
