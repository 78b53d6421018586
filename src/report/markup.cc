#include "src/report/markup.h"

#include <fmt/format.h>

#include "src/store/json.h"

namespace mpifuzz {

std::string MarkupText(std::string_view text) {
  std::string escaped;
  for (const char c : ValidUtf8(text)) {
    if (std::string_view("<>&\"'").contains(c)) {
      escaped += fmt::format("&#{};", int{c});
    } else {
      escaped += static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' ? '?' : c;
    }
  }
  return escaped;
}

}  // namespace mpifuzz
