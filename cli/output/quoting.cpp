#include "cli/output/quoting.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <stdexcept>

#include "common/base/text.hpp"

namespace sitekeep::cli {

std::string shell_word(std::string_view bytes) {
  if (printable(bytes) == bytes && bytes.find('\'') == std::string_view::npos) {
    return fmt::format("'{}'", bytes);
  }
  return fmt::format("$'{}'", printable(escape_each(bytes, "\\'")));
}

std::string yaml_text(std::string_view text) {
  if (printable(text) != text) {
    throw std::invalid_argument{
        fmt::format("'{}' holds a control character, or is not UTF-8", printable(text))};
  }
  return nlohmann::json(text).dump();
}

std::string escape_each(std::string_view text, std::string_view characters, char escape) {
  std::string escaped;
  for (const char c : text) {
    if (characters.find(c) != std::string_view::npos) escaped += escape;
    escaped += c;
  }
  return escaped;
}

}  // namespace sitekeep::cli
