// Notes the calls of one process.
#pragma once

#include <cstring>
#include <mutex>

#include "src/tape/request_book.h"
#include "src/tape/type_book.h"

namespace mpifuzz {

// Of one call: its last use, which the next mostly is too.
struct Memo {
  const void* caller = nullptr;
  uint64_t edition = 0;
  std::array<int64_t, 7> arguments{};
  int32_t use = -1;

  // Of a plain message, if the last call had a buffer. Zero `event_edition` otherwise.
  uint64_t event_edition = 0;
  std::array<intptr_t, 5> words{};
  Event event{};
};

inline int PassOn(const CallShape& shape, const intptr_t* w) {
  return shape.next(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12]);
}

class Recorder {
 public:
  // Throws SetupError.
  Recorder(const char* folder, const mpifuzz_library& library)
      : library_(library), journal_(folder, library_), tape_(journal_.tape()) {}

  // Makes the call, and gives its result. Thread-safe if the library is.
  int Run(const CallShape& shape, Memo& memo, const intptr_t* words, const void* caller) {
    // A small message takes some 200 ns, so one like the last must cost next to nothing.
    if (library_.threads != 0 || memo.event_edition != Edition() || memo.caller != caller || words[0] == 0 ||
        std::memcmp(&words[1], memo.words.data(), sizeof memo.words) != 0)
      return RunAfresh(shape, memo, words, caller);
    ++tape_.calls;
    Event& logged = *requests_.Logged(requests_.Log(memo.event));
    const int result = PassOn(shape, words);
    logged.in_flight = false;
    return result;
  }

 private:
  struct Comm {
    mpifuzz_comm about{};
    std::unordered_map<int, int32_t> world_ranks;
  };
  struct Running : CallWords {
    Memo& memo;
    const void* caller;
    std::unique_lock<std::mutex> lock;
    const intptr_t* words;

    // Other threads go on meanwhile.
    int Make();
  };

  uint64_t Edition() const { return types_.edition() + comms_freed_; }
  int RunAfresh(const CallShape& shape, Memo& memo, const intptr_t* words, const void* caller);
  int RunOther(Running& call);
  int RunOnType(Running& call);
  int RunOnView(Running& call);
  int RunTraffic(Running& call);
  int RunOnRequests(Running& call);
  Comm& CommOf(int64_t handle);
  int32_t WorldRank(int64_t handle, Comm& comm, int peer) const;
  // Fills in the event's use and counts.
  void NoteData(Running& call, const Comm& comm, Event& event);
  int32_t UseOf(Running& call, const std::array<int64_t, 2>& types, const std::array<int64_t, 2>& counts,
                int present);
  void Finish(int64_t handle);

  const mpifuzz_library library_;
  Journal journal_;
  Tape& tape_;
  TypeBook types_{library_, journal_};
  RequestBook requests_{tape_};
  Comm world_{{tape_.rank, tape_.ranks, 0, 0, 0}, {}}, none_;
  std::unordered_map<int64_t, Comm> comms_;
  uint64_t comms_freed_ = 0;
  std::unordered_map<intptr_t, Use::View> views_;  // By file, unless it has the default one.
  int32_t views_set_ = 0;
  std::mutex mutex_;
};

}  // namespace mpifuzz
