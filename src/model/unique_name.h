#pragma once

#include <fmt/format.h>

#include <random>
#include <string>

namespace mpifuzz {

// For files: process numbers repeat from host to host.
inline std::string UniqueName() {
  thread_local std::random_device random;
  return fmt::format("{:08x}{:08x}", random(), random());
}

}  // namespace mpifuzz
