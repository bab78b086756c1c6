#include "common/web/url/session_ids.hpp"

#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"

namespace sitekeep::web {
namespace {

/// Only names that never mean anything else. "sid" or "session_id" may name a story or a talk, and
/// to drop one would merge different pages unnoticed.
bool is_session_parameter(std::string_view parameter) {
  if (parameter.find('=') == std::string_view::npos) return false;
  const std::string_view name = ascii::take_until(parameter, '=');
  return ascii::starts_with(name, "aspsessionid") ||
         ascii::is_one_of(name, {"phpsessid", "jsessionid", "asp.net_sessionid", "cftoken",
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
  // ColdFusion's CFID is a session id only beside its CFTOKEN.
  const bool cold_fusion = ascii::lowered(query).find("cftoken=") != std::string::npos;
  const auto out = without_parameters(query, [&](const Parameter& parameter) {
    return is_session_parameter(parameter.written) ||
           (cold_fusion && ascii::starts_with(parameter.written, "cfid="));
  });
  return out == "?" && query != "?" ? "" : out;
}

}  // namespace sitekeep::web
