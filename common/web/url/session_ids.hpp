#pragma once

#include <string>
#include <string_view>

/// Removes the parameters of a fixed list that carry a session id, and keeps every other byte. The
/// list decides fingerprints, so a change to it renames stored files.
namespace sitekeep::web {

/// "/a;jsessionid=1F" gives "/a".
[[nodiscard]] std::string path_without_session_id(std::string_view path);

/// `query` begins with "?", or is empty. The "?" goes with the last parameter.
[[nodiscard]] std::string query_without_session_id(std::string_view query);

}  // namespace sitekeep::web
