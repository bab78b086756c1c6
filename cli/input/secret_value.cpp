#include "cli/input/secret_value.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "common/base/text.hpp"
#include "common/web/text/encoding.hpp"

namespace sitekeep::cli {

bool is_secret_reference(std::string_view text) {
  return (text.starts_with("env:") || text.starts_with("file:")) && !text.starts_with("env: ") &&
         !text.starts_with("file: ");
}

std::string secret_value(std::string_view flag, const std::string& text) {
  if (!is_secret_reference(text)) return text;
  const auto name = text.substr(text.find(':') + 1);
  if (text.starts_with("env:")) {
    const char* value = std::getenv(name.c_str());
    if (value != nullptr && *value != '\0') return value;
    throw std::invalid_argument{fmt::format("--{}: the variable {} is not set", flag, name)};
  }
  std::ifstream file{name};  // It may be a pipe.
  if (!file)
    throw std::invalid_argument{fmt::format(
        "--{}: cannot read {}. Check that the file exists, and that this user may read it", flag,
        name)};
  std::istringstream lines{web::decode_if_marked((std::ostringstream{} << file.rdbuf()).view())};
  for (std::string line; std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    if (line.find('\0') != std::string::npos) {
      throw std::invalid_argument{fmt::format("--{}: save {} as UTF-8", flag, name)};
    }
    if (!line.empty()) return line;
  }
  throw std::invalid_argument{fmt::format("--{}: the file {} is empty", flag, name)};
}

std::string secret_pair(std::string_view flag, const std::string& text, char separator) {
  auto pair = secret_value(flag, text);
  const auto split = pair.find(separator);
  if (split == std::string::npos || split == 0) {
    throw std::invalid_argument{
        fmt::format("--{} expects a name, '{}' and a value", flag, separator)};
  }
  const auto start = std::min(pair.find_first_not_of(' ', split + 1), pair.size());
  if (is_secret_reference(text)) return pair;
  return pair.substr(0, start) + secret_value(flag, pair.substr(start));
}

}  // namespace sitekeep::cli
