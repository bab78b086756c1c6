#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::web {

/// One part of a query, as views into it. Nothing is decoded.
struct Parameter {
  std::string_view name;
  std::string_view value;
  std::string_view written;  ///< The name, and any "=" and value.
  char separator = '?';      ///< What stands before it.

  [[nodiscard]] bool has_value() const { return written.size() > name.size(); }
};

/// Splits a query without its "?", or a form's body. Empty parts are kept.
[[nodiscard]] std::vector<Parameter> parse_query(std::string_view query,
                                                 std::string_view separators = "&");

/// The parameters of an address's query. Older forums separate them with ";", so that counts too.
[[nodiscard]] std::vector<Parameter> parameters_of(std::string_view address);

[[nodiscard]] std::string without_parameters(std::string_view address,
                                             const std::function<bool(const Parameter&)>& drops);

/// Without the parameters that only carry the time at which the address was written, to defeat a
/// cache. `now` is that time in seconds since 1970; without it, any time counts.
[[nodiscard]] std::string without_clock(std::string_view address, std::optional<std::int64_t> now);

}  // namespace sitekeep::web
