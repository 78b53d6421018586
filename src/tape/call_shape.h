// Where an intercepted call has which argument.
#pragma once

#include "src/model/node.h"
#include "src/record/layer.h"
#include "src/tape/tape.h"

namespace mpifuzz {

struct CallShape {
  explicit CallShape(const mpifuzz_intercepted& call);

  // Of a letter of recorded_calls.def, or -1.
  int PlaceOf(char letter) const { return places[letter]; }

  const char* name;
  CallKind kind;
  Constructor constructor{};
  F90Kind f90{};
  bool large, long_counts, persistent, of_neighbors;
  // Of a blocking send or receive, which has its buffer first and then the five arguments that make its
  // event.
  bool is_plain_message = false;
  int of_root = -1;  // The End that only the root has.
  std::array<int8_t, 128> places{};
  int (*next)(MPIFUZZ_WORDS);
};

// The arguments of one call.
class CallWords {
 public:
  CallWords(const CallShape& shape, const intptr_t* words, int handle_bytes)
      : shape(shape), words_(words), handle_bytes_(handle_bytes) {}

  bool Has(char letter) const { return shape.PlaceOf(letter) >= 0; }
  intptr_t Word(char letter) const { return words_[shape.PlaceOf(letter)]; }
  int Int(char letter) const { return static_cast<int>(Word(letter)); }
  int64_t Handle(char letter) const { return Narrowed(Word(letter), handle_bytes_); }
  int64_t Count(char letter) const { return Narrowed(Word(letter), shape.long_counts ? 8 : 4); }
  int64_t HandleAt(char letter, int64_t i = 0) const { return Item(Word(letter), i, handle_bytes_); }
  int IntAt(char letter, int64_t i = 0) const { return static_cast<int>(Item(Word(letter), i, 4)); }

  intptr_t operator[](int place) const { return words_[place]; }
  int handle_bytes() const { return handle_bytes_; }

  // What is above an int in its word is undefined.
  static int64_t Narrowed(intptr_t word, int bytes) { return bytes == 4 ? static_cast<int32_t>(word) : word; }
  // 0 for a null array, which the library is to refuse.
  static int64_t Item(intptr_t array, int64_t i, int bytes) {
    if (array == 0) return 0;
    return bytes == 4 ? reinterpret_cast<const int32_t*>(array)[i]
                      : reinterpret_cast<const int64_t*>(array)[i];
  }

  const CallShape& shape;

 private:
  const intptr_t* words_;
  int handle_bytes_;
};

}  // namespace mpifuzz
