#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// The lists, parameters and quoted strings that HTTP field values share (RFC 9110, section 5.6).
namespace sitekeep::web {

/// Removes from `rest`, and returns, what precedes the first `separator` outside a quoted string.
std::string_view take_unquoted_until(std::string_view& rest, char separator);

class FieldParameters {
 public:
  /// Reads `a=1; b="x;y"`. Parts without "=" are passed over.
  explicit FieldParameters(std::string_view text);

  /// The first value of a name, given in lower case, with quoting removed.
  [[nodiscard]] std::optional<std::string_view> get(std::string_view name) const;

 private:
  std::vector<std::pair<std::string, std::string>> parameters_;
};

}  // namespace sitekeep::web
