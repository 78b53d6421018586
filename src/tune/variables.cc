#include "src/tune/variables.h"

#include <sstream>

namespace mpifuzz {

ControlVariables ReadControlVariables(const std::string& listing, const std::string& prefix) {
  ControlVariables variables;
  ControlVariable* last = nullptr;
  std::istringstream lines(listing);
  // A library may print lines of its own in between.
  for (std::string line; std::getline(lines, line);) {
    std::istringstream words(line);
    std::string label, word;
    words >> label >> word;
    if (label == "variable:") {
      last = &variables[word.starts_with(prefix) ? word : prefix + word];
      words >> last->value;
    } else if (last != nullptr && label == "choice:") {
      last->choices.push_back(word);
    } else if (last != nullptr && label == "text:") {
      last->description += line.substr(std::min(label.size() + 1, line.size())) + '\n';
    }
  }
  return variables;
}

}  // namespace mpifuzz
