#pragma once

// Heavy: include this only from source files.

#include <nlohmann/json.hpp>
#include <string>
#include <type_traits>

namespace sitekeep {

using Json = nlohmann::ordered_json;

/// Ill-formed UTF-8 from a server becomes U+FFFD, where the library would throw.
[[nodiscard]] inline std::string dump_json(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// The error's message without the library's label, as "[json.exception.parse_error.101]".
[[nodiscard]] inline std::string json_fault(const std::exception& error) {
  const std::string_view message = error.what();
  return std::string{message.substr(message.starts_with("[json.") ? message.find(' ') + 1 : 0)};
}

/// Leaves out a value that is empty, zero or false.
template <typename Value>
void put_if_set(Json& json, const char* key, const Value& value) {
  if (value != Value{}) json[key] = value;
}

/// As get_to(), whose cast of a number such as 2e87 to an integer is undefined. Throws
/// Json::exception on another type.
template <typename Value>
void get_checked(const auto& field, Value& value) {
  if (std::is_integral_v<Value> && field.is_number_float())
    throw Json::type_error::create(302, "a number is not whole, or is too large", nullptr);
  field.get_to(value);
}

/// Leaves `value` alone if the field is absent or null. Throws Json::exception on another type.
void get_if_set(const auto& json, const char* key, auto& value) {
  const auto found = json.find(key);
  if (found != json.end() && !found->is_null()) get_checked(*found, value);
}

/// What `read` makes of one line of a list. Throws std::invalid_argument, with the cause.
auto read_json_line(std::string_view line, const auto& read) {
  // The parser takes a NUL for the end.
  if (line.find('\0') != std::string_view::npos) throw std::invalid_argument{"it holds a NUL"};
  try {
    return read(nlohmann::json::parse(line));
  } catch (const Json::exception& error) {
    throw std::invalid_argument{json_fault(error)};
  }
}

}  // namespace sitekeep
