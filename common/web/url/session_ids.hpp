#pragma once

#include <string>
#include <string_view>

/// Removes the parameters of a fixed list that carry a session id, and keeps every other byte. The
/// list decides fingerprints, so a change to it renames stored files.
namespace sitekeep::web {

// These are dropped in any letter case: PHPSESSID, JSESSIONID, names that begin with ASPSESSIONID,
// ASP.NET_SessionId, CFTOKEN with its CFID, CGISESSID, osCsid and zenid. `sid` and `session_id`
// stay, because sites also name content with them.

/// "/a;jsessionid=1F" gives "/a".
[[nodiscard]] std::string path_without_session_id(std::string_view path);

/// `query` begins with "?", or is empty. The "?" goes with the last parameter.
[[nodiscard]] std::string query_without_session_id(std::string_view query);

}  // namespace sitekeep::web
