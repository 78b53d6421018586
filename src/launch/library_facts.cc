#include "src/launch/library_facts.h"

#include <algorithm>
#include <regex>

namespace mpifuzz {

LibraryFacts FactsFrom(std::string version, const Capabilities& capabilities) {
  for (char& c : version) c = c == '\n' || (c >= ' ' && c <= '~') ? c : ' ';
  // "MPICH Version: 4.0.2" and "Open MPI v4.1.4, package: ..."
  std::string name = version.substr(0, std::min<size_t>(version.find_first_of(",\n"), 80));
  name = std::regex_replace(name, std::regex(R"( +(Version *: *|v(?=\d)))"), " ");
  return {name.empty() ? "unnamed MPI library" : name, std::move(version), capabilities};
}

}  // namespace mpifuzz
