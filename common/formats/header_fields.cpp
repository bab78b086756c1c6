#include "common/formats/header_fields.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "common/base/text.hpp"

namespace sitekeep {

HeaderFields HeaderFields::parse(std::string_view head) {
  HeaderFields result;
  const auto next_line = [&] {
    auto line = head.substr(0, head.find('\n'));
    head.remove_prefix(std::min(head.size(), line.size() + 1));
    if (line.ends_with('\r')) line.remove_suffix(1);
    return line;
  };
  result.start_line = next_line();
  for (auto line = next_line(); !line.empty(); line = next_line()) {
    if (line.front() == ' ' || line.front() == '\t') {
      if (result.fields.empty() || trim(line).empty()) continue;
      auto& value = result.fields.back().value;
      value.append(value.empty() ? "" : " ").append(trim(line));
    } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
      result.fields.push_back(
          {std::string{trim(line.substr(0, colon))}, std::string{trim(line.substr(colon + 1))}});
    }
  }
  return result;
}

std::string_view HeaderFields::first(std::string_view name) const {
  for (const auto& field : fields) {
    if (equal_ignoring_case(field.name, name)) return field.value;
  }
  return {};
}

std::vector<std::string_view> HeaderFields::all(std::string_view name) const {
  std::vector<std::string_view> values;
  for (const auto& field : fields) {
    if (equal_ignoring_case(field.name, name)) values.emplace_back(field.value);
  }
  return values;
}

std::string HeaderFields::joined(std::string_view name) const {
  std::string text;
  for (const auto value : all(name)) text.append(text.empty() ? "" : ", ").append(value);
  return text;
}

int HeaderFields::status() const {
  const auto space = start_line.find(' ');
  if (space == std::string::npos || !equal_ignoring_case(start_line.substr(0, 5), "HTTP/"))
    return 0;
  const auto digits = trim(std::string_view{start_line}.substr(space)).substr(0, 3);
  int code = 0;
  std::from_chars(digits.data(), digits.data() + digits.size(), code);
  return std::max(code, 0);
}

std::string HeaderFields::serialize() const {
  std::string text = start_line + "\r\n";
  for (const auto& field : fields) {
    text.append(field.name).append(": ").append(field.value).append("\r\n");
  }
  return text + "\r\n";
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

}  // namespace sitekeep
