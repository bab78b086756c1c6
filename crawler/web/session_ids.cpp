#include "crawler/web/session_ids.hpp"

#include "crawler/web/ascii.hpp"

namespace sitekeep::web {
namespace {

bool is_32_hex_digits(std::string_view value) {
  return value.size() == 32 &&
         std::ranges::all_of(value, [](char c) { return ascii::hex_value(c) >= 0; });
}

bool is_session_parameter(std::string_view parameter) {
  if (parameter.find('=') == std::string_view::npos) return false;
  const std::string_view name = ascii::take_until(parameter, '=');
  // Sites also use these names for a story, a section or a conference session.
  if (ascii::is_one_of(name, {"sid", "sessionid", "session_id", "sessid"})) {
    return is_32_hex_digits(parameter);
  }
  return ascii::starts_with(name, "aspsessionid") ||
         ascii::is_one_of(name, {"phpsessid", "jsessionid", "asp.net_sessionid", "cfid", "cftoken",
                                 "cgisessid", "oscsid", "zenid"});
}

/// Drops the session parameters from ";"-separated `text`, whose first part always stays.
void append_without_matrix_ids(std::string& out, std::string_view text) {
  std::size_t end = ascii::find(text, ';');
  out += text.substr(0, end);
  while (end < text.size()) {
    const std::size_t begin = end;
    end = ascii::find(text, ';', begin + 1);
    const std::string_view parameter = text.substr(begin, end - begin);
    if (!is_session_parameter(parameter.substr(1))) out += parameter;
  }
}

}  // namespace

std::string path_without_session_id(std::string_view path) {
  std::string out;
  for (std::size_t begin = 0; begin < path.size();) {
    const std::size_t end = ascii::find(path, '/', begin + 1);
    append_without_matrix_ids(out, path.substr(begin, end - begin));
    begin = end;
  }
  return out;
}

std::string query_without_session_id(std::string_view query) {
  // Older forums separate parameters with ";". What follows an id may name the page.
  constexpr ascii::ByteSet kSeparators{"&;"};
  std::string out;
  for (std::size_t begin = 0; begin < query.size();) {
    const std::size_t end = kSeparators.find(query, begin + 1);
    const std::string_view parameter = query.substr(begin + 1, end - begin - 1);
    if (!is_session_parameter(parameter)) {
      out += out.empty() ? '?' : query[begin];
      out += parameter;
    }
    begin = end;
  }
  return out == "?" && query != "?" ? "" : out;
}

}  // namespace sitekeep::web
