// A rank's recent events, and its requests that are not done with. Both are in the tape.
#pragma once

#include "src/tape/tape.h"

namespace mpifuzz {

class RequestBook {
 public:
  explicit RequestBook(Tape& tape) : tape_(tape) {}

  // Gives its number.
  uint64_t Log(const Event& event) {
    tape_.recent[tape_.events % tape_.recent.size()] = event;
    return tape_.events++;
  }
  // Null once it is no longer recent.
  Event* Logged(uint64_t number) const {
    return tape_.events - number <= tape_.recent.size() ? &tape_.recent[number % tape_.recent.size()]
                                                        : nullptr;
  }
  // For a poll that found nothing, of which there can be millions.
  void Unlog(uint64_t number) {
    Event* const event = Logged(number);
    if (event != nullptr) event->use = -1;
    if (number + 1 == tape_.events) --tape_.events;
  }

  Request* Find(int64_t handle) const;
  void Add(const Request& request);
  void Remove(Request& request);

 private:
  size_t PlaceOf(int64_t handle) const;

  Tape& tape_;
  size_t count_ = 0;
};

}  // namespace mpifuzz
