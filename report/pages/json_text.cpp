#include "report/pages/json_text.hpp"

#include "storage/json_fields.hpp"

namespace sitekeep::report {
namespace {

/// Without "<", nothing in it can end the element or start a comment.
std::string script_json(const storage::Json& json) {
  const auto text = storage::dump_json(json);
  std::string safe;
  std::size_t from = 0;
  for (auto at = text.find('<'); at != std::string::npos; at = text.find('<', from)) {
    safe.append(text, from, at - from).append("\\u003c");
    from = at + 1;
  }
  return safe.append(text, from);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> json_members(std::string_view json) {
  const auto object = storage::Json::parse(json);
  std::vector<std::pair<std::string, std::string>> members;
  for (const auto& [name, value] : object.items()) {
    members.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return members;
}

std::string script_string(std::string_view text) { return script_json(text); }

std::string script_strings(const std::vector<std::string>& texts) { return script_json(texts); }

}  // namespace sitekeep::report
