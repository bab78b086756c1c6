#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sitekeep {

/// A start line and its "Name: value" fields: the head of an HTTP message or of a WARC record.
struct HeaderFields {
  struct Field {
    std::string name;
    std::string value;  ///< Raw bytes, unfolded and trimmed.
  };

  std::string start_line;
  std::vector<Field> fields;

  /// Reads up to the first empty line. Accepts bare LF and folded lines; drops other lines
  /// without a colon.
  [[nodiscard]] static HeaderFields parse(std::string_view head);

  /// The first value, or an empty text. Names are compared without regard to case.
  [[nodiscard]] std::string_view first(std::string_view name) const;
  [[nodiscard]] std::vector<std::string_view> all(std::string_view name) const;
  /// All values, joined by ", ".
  [[nodiscard]] std::string joined(std::string_view name) const;
  /// The code in an HTTP status line, or 0.
  [[nodiscard]] int status() const;

  /// With CRLF line ends and the closing empty line.
  [[nodiscard]] std::string serialize() const;
};

[[nodiscard]] bool equal_ignoring_case(std::string_view a, std::string_view b);

}  // namespace sitekeep
