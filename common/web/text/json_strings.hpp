#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace sitekeep::web {

/// Gets the keys that lead to a string, outermost first; arrays add none.
using JsonStringVisitor = std::function<void(std::span<const std::string>, const std::string&)>;

/// Visits each string value, up to the first syntax error. Builds no tree.
void for_each_json_string(std::string_view json, const JsonStringVisitor& visit);

}  // namespace sitekeep::web
