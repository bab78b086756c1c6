#include "common/content/documents/traits/styles.hpp"

#include <fmt/format.h>

#include <charconv>

#include "common/content/documents/is_among.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {

void add_properties(Format& format, const XmlNode& node, const std::string& key) {
  for (const auto& [name, value] : node.attributes)
    format[fmt::format("{}@{}", key, without_prefix(name))] = normal_value(value);
  std::map<std::string_view, int> counts;
  for (const auto& child : node.children) {
    const auto count = counts[child.name()]++;
    const auto inner =
        fmt::format("{}/{}{}", key, child.name(), count > 0 ? std::to_string(count) : "");
    if (child.tag.empty()) format[inner] = child.text;
    if (!child.tag.empty() && child.attributes.empty() && child.children.empty())
      format[inner + "@val"] = "1";
    add_properties(format, child, inner);
  }
}

void set_properties(XmlNode& element, const Format& format) {
  for (const auto& [key, value] : format) {
    if (!is_off(value)) element.attributes.emplace_back(key, value);
  }
}

std::string normal_value(std::string_view value) {
  if (value == "true" || value == "on") return "1";
  if (value == "false" || value == "off") return "0";
  const auto digits = value.substr(value.starts_with('#') ? 1 : 0);
  if (digits.size() == 6 && digits.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos)
    return web::ascii::lowered(digits);
  double number = 0;
  const auto* end = value.data() + value.size();
  if (value.find('.') != std::string::npos && std::from_chars(value.data(), end, number).ptr == end)
    return fmt::format("{:.15g}", number);
  return std::string{value};
}

bool is_off(std::string_view value) {
  return is_among(value, {"", "0", "none", "nil", "auto", "normal", "baseline", "noStrike",
                          "transparent", "visible", "general", "clear", "rect"});
}

}  // namespace sitekeep::content
