#include "src/store/claims.h"

#include "src/model/unique_name.h"

namespace mpifuzz {

namespace fs = std::filesystem;

// A claim is a folder that holds its owner's name. A rename replaces a folder only if that is empty.
bool Claims::Take(const std::string& subject) const {
  const fs::path claim = out_.claims() / subject, offer = out_.staging() / UniqueName();
  std::error_code error, ignored;
  for (const std::string& owner : NamesIn(claim)) {
    if (owner == run_) return true;
    if (fs::exists(out_.running() / owner, ignored)) return false;
    fs::remove(claim / owner, ignored);
  }
  fs::create_directories(out_.claims(), ignored);
  fs::create_directories(offer / run_, ignored);
  fs::rename(offer, claim, error);
  if (error) fs::remove_all(offer, ignored);
  return error != std::errc::directory_not_empty && error != std::errc::file_exists;
}

void Claims::Release(const std::string& subject) const {
  std::error_code ignored;
  fs::remove(out_.claims() / subject / run_, ignored);
  fs::remove(out_.claims() / subject, ignored);
}

}  // namespace mpifuzz
