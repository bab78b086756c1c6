#include "crawler/cache/tables/table_reader.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "common/web/text/ascii.hpp"

namespace sitekeep::ingest {

std::string_view trim_cell(std::string_view text) {
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  text = web::ascii::trim(text);
  while (text.starts_with(kNoBreakSpace)) text = web::ascii::trim(text.substr(2));
  while (text.ends_with(kNoBreakSpace)) text = web::ascii::trim(text.substr(0, text.size() - 2));
  return text;
}

std::string column_key(std::string_view name) {
  auto key = web::ascii::lowered(name);
  std::erase_if(key, [](char c) { return !web::ascii::is_alnum(c); });
  return key;
}

std::string_view take_line(std::string_view& rest) {
  static constexpr web::ascii::ByteSet kLineEnd{"\r\n"};
  const auto line = rest.substr(0, kLineEnd.find(rest));
  rest.remove_prefix(line.size());
  if (rest.starts_with('\r')) rest.remove_prefix(1);
  if (rest.starts_with('\n')) rest.remove_prefix(1);
  return line;
}

void Row::add(std::string_view name, std::string_view value) {
  value = trim_cell(value);
  if (!value.empty()) cells.emplace(column_key(name), value);
}

std::string Row::get(std::initializer_list<std::string_view> keys) const {
  for (const auto key : keys) {
    const auto [first, last] = cells.equal_range(key);
    for (auto other = first; other != last; ++other) {
      if (other->second != first->second) {
        throw std::invalid_argument{fmt::format("{} has two values for {}", place, key)};
      }
    }
    if (first != last) return first->second;
  }
  return {};
}

}  // namespace sitekeep::ingest
