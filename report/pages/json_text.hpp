#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sitekeep::report {

/// A JSON object's members in their order: a string as it is, any other value as JSON.
[[nodiscard]] std::vector<std::pair<std::string, std::string>> json_members(std::string_view json);

/// Any bytes as a JSON string that is safe in a script file and inside a script element.
[[nodiscard]] std::string script_string(std::string_view text);
/// A JSON array of such strings.
[[nodiscard]] std::string script_strings(const std::vector<std::string>& texts);

}  // namespace sitekeep::report
