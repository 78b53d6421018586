// Keeps users, hosts and home folders out of text that may be made public.
#pragma once

#include <string>
#include <vector>

namespace mpifuzz {

// Replaces this user and this machine, `other_hosts`, and anybody's home folder.
std::string Anonymous(std::string text, const std::vector<std::string>& other_hosts = {});

}  // namespace mpifuzz
