// Which features are known, and which are only noise. A feature is an edge, or one of a case.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace mpifuzz {

class Novelty {
 public:
  // Those of a run that may be new, sorted. One that has often failed to repeat is no longer among them.
  std::vector<uint32_t> Candidates(std::span<const uint32_t> features);

  // They have repeated, and now belong to the engine `owner`.
  void Accept(std::span<const uint32_t> features, int owner);

  // The numbers, counted for each owner from 1 up, of the accepted features that belong to it. An engine told
  // of nothing else keeps no case for noise, nor for what another has found. Of a mutant it leaves out those
  // that many others had, which would only cost the engine time.
  void Tell(std::span<const uint32_t> features, int owner, bool of_mutant, std::vector<uint32_t>& numbers);

 private:
  struct State {
    uint32_t number = 0;                // 0 until it is accepted.
    uint16_t owner = 0, sightings = 0;  // Before it was accepted, and then again since.
  };

  std::vector<State> states_;
  std::vector<uint32_t> counts_;  // By owner.
};

}  // namespace mpifuzz
