// Computes the traits of steps, and drops the steps that would meet a known failure.
#pragma once

#include <span>
#include <vector>

#include "src/steer/traits.h"

namespace mpifuzz {

class TraitFinder {
 public:
  // By step. Lasts until the next call.
  const std::vector<Traits>& Of(const Case& c);

  // Whether Steer would drop a step.
  bool Meets(const Case& c, std::span<const Traits> avoided);

  // Drops every step that has all the traits of one of `avoided`.
  void Steer(Case& c, std::span<const Traits> avoided);

 private:
  struct OfType {
    Traits traits;
    TypeId leaf{};         // One of those that it holds.
    int widest_bytes = 1;  // Of its basic elements; a power of two.
  };

  void Examine(const TypeTable& types);
  bool HasUnevenStride(const TypeTable& types, TypeId id, int widest_bytes) const;
  Traits Of(const TypeTable& types, const Query& query) const;
  Traits Of(const TypeTable& types, const Lifetime& step) const;
  Traits Of(const TypeTable& types, const Transfer& transfer) const;
  Traits Of(const TypeTable& types, const Messages& step) const;
  Traits Of(const TypeTable& types, const Collective& step) const;
  Traits Of(const TypeTable& types, const OneSided& step) const {
    return OfData(types, step).set(Bit(Trait::kOneSided));
  }
  Traits Of(const TypeTable& types, const FileAccess& step) const;
  Traits OfData(const TypeTable& types, const Operation& step) const;
  void AddSurroundings(const Case& c);

  std::vector<OfType> by_type_;
  std::vector<Traits> by_step_, near_;
};

inline Traits TraitsOfStep(const Case& c, size_t step) { return TraitFinder().Of(c)[step]; }

}  // namespace mpifuzz
