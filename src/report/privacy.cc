#include "src/report/privacy.h"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace mpifuzz {
namespace {

bool InName(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

void ReplaceWord(std::string& text, std::string_view word, std::string_view by) {
  if (word.size() < 2) return;
  for (size_t at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
    const bool starts = at == 0 || !InName(text[at - 1]) || word[0] == '/';
    if (!starts || InName(text[at + word.size()])) continue;
    text.replace(at, word.size(), by);
    at += by.size() - 1;
  }
}

void ReplaceHomes(std::string& text, std::string_view parent) {
  for (size_t at = text.find(parent); at != std::string::npos; at = text.find(parent, at + 1)) {
    const size_t end = text.find_first_of("/ \t\n'\":,;)", at + parent.size());
    text.replace(at, end - at, "$HOME");
  }
}

void ReplaceHost(std::string& text, const std::string& host, std::string_view by) {
  if (host == "localhost" || host == "127.0.0.1") return;
  ReplaceWord(text, host, by);
  const bool is_address = host.find_first_not_of("0123456789.") == std::string::npos;
  if (!is_address) ReplaceWord(text, host.substr(0, host.find('.')), by);
}

struct Identity {
  std::vector<std::string> homes, users;
  std::string host;
};

Identity OwnIdentity() {
  Identity identity;
  for (const auto& [variable, values] :
       {std::pair("HOME", &identity.homes), {"USER", &identity.users}, {"LOGNAME", &identity.users}}) {
    if (const char* const value = std::getenv(variable)) values->emplace_back(value);
  }
  if (const passwd* const account = getpwuid(geteuid())) {
    identity.homes.emplace_back(account->pw_dir);
    identity.users.emplace_back(account->pw_name);
  }
  for (std::string& home : identity.homes) home.erase(home.find_last_not_of('/') + 1);
  // It names nobody, and is a word of MPI.
  std::erase(identity.users, "root");
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  identity.host = host.data();
  return identity;
}

}  // namespace

std::string Anonymous(std::string text, const std::vector<std::string>& other_hosts) {
  static const Identity kOwn = OwnIdentity();
  for (const std::string& home : kOwn.homes) ReplaceWord(text, home, "$HOME");
  for (const char* parent : {"/home/", "/Users/"}) ReplaceHomes(text, parent);
  for (size_t i = 0; i < other_hosts.size(); ++i)
    ReplaceHost(text, other_hosts[i], fmt::format("HOST{}", i + 1));
  ReplaceHost(text, kOwn.host, "HOST");
  for (const std::string& user : kOwn.users) ReplaceWord(text, user, "USER");
  return text;
}

}  // namespace mpifuzz
