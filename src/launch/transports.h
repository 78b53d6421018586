// Which routes really work. Libraries fall back silently, so a route counts only once the library has said
// that it took it, and the system has counted its traffic.
#pragma once

#include <map>
#include <mutex>

#include "src/launch/target.h"
#include "src/tune/proof.h"

namespace mpifuzz {

// Throws Refused if `asked` is ib, and the ranks would run on a machine with no device for it.
void RequireDevice(std::string_view asked, const Placement& placement);

// Thread-safe. Methods throw TimeUp once their deadline passes.
class Transports {
 public:
  explicit Transports(const Target& target) : target_(target) {}

  // Takes a launch, the first time.
  Proof Prove(const Route& route, Seconds limit = Seconds(30), const Deadline& deadline = Deadline::Never());

  // The first route that holds, of a transport or of that name, as a Setup names it. Throws Refused with
  // the reasons if none does.
  std::string Choose(const std::string& asked);

  // Makes a setup from a file fit this library. Gives what had to be left out, in words. Throws Refused if
  // its transport is not to be had.
  Strings Adopt(Setup& setup);

  // As a Setup names it: the usual route has no name there.
  std::string NameInSetup(const Route& route) const;

  std::vector<Proof> proofs() const;

 private:
  const Target& target_;
  std::mutex proving_;
  mutable std::mutex mutex_;
  std::vector<Proof> proofs_;
};

}  // namespace mpifuzz
