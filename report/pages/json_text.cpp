#include "report/pages/json_text.hpp"

#include "common/base/json.hpp"
#include "common/base/text.hpp"

namespace sitekeep::report {

std::vector<std::pair<std::string, std::string>> json_members(std::string_view json) {
  const auto object = Json::parse(json);
  std::vector<std::pair<std::string, std::string>> members;
  for (const auto& [name, value] : object.items()) {
    members.emplace_back(name, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return members;
}

std::string script_json(const Json& json) {
  // Without "<", nothing in it can end the element or start a comment.
  return replace_all(dump_json(json), "<", "\\u003c");
}

}  // namespace sitekeep::report
