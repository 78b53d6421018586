// Reads the words, numbers and lists of one line of a case, ignoring spacing and letter case.
// Every method throws InputError with the file and the line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace mpifuzz {

std::string Lowered(std::string text);

class Line {
 public:
  // `file` must outlive the Line.
  Line(std::string_view file, int64_t number, std::string_view text);

  bool AtEnd();
  bool Accept(char symbol);
  void Expect(char symbol);
  bool NextIsNumber();
  int64_t Number();
  std::string Word();   // In lower case.
  std::string Token();  // Up to the next space, as it is written. May be empty.

  // Reads `[a,b]`, or a single item without brackets.
  void List(auto read_item) {
    if (!Accept('[')) {
      read_item();
      return;
    }
    if (Accept(']')) return;
    do {
      read_item();
    } while (Accept(','));
    Expect(']');
  }

  [[noreturn]] void Fail(std::string_view problem) const;
  int64_t number() const { return number_; }

 private:
  [[noreturn]] void FailExpecting(std::string_view wanted);

  std::string_view file_;
  int64_t number_;
  std::string_view rest_;
};

}  // namespace mpifuzz
