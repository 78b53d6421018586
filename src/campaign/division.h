// Divides the work of triage among the runs of a folder, so that a failure which all of them meet is
// minimized by one. A run claims a subject while it examines its failures, and the others come back to theirs
// later.
#pragma once

#include <mutex>

#include "src/campaign/membership.h"
#include "src/campaign/shared_findings.h"
#include "src/store/claims.h"

namespace mpifuzz {

// Thread-safe.
class Division {
 public:
  Division(const OutDir& out, const Membership& membership, SharedFindings& findings)
      : claims_(out, membership.name()), membership_(membership), findings_(findings) {}
  ~Division();
  Division(const Division&) = delete;
  Division& operator=(const Division&) = delete;

  // Nothing if a failure of the named subject may be examined now, which End must follow; the ledger then has
  // what other runs know. Otherwise how long to put it off.
  std::optional<Seconds> Begin(const std::string& name);
  void End(const std::string& name);

  // Publishes what was learnt of them first. Throws as OutDir does.
  void ReleaseIdle();

 private:
  struct Subject {
    bool claimed = false, in_work = false;
    Clock::time_point last_used;
    std::optional<Clock::time_point> refused_since;
  };

  const Claims claims_;
  const Membership& membership_;
  SharedFindings& findings_;
  std::mutex mutex_;
  std::map<std::string, Subject> subjects_;
};

}  // namespace mpifuzz
