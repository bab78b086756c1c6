#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::content {

/// A piece of a spreadsheet's number format (ECMA-376, part 1, 18.8.31).
struct FormatToken {
  /// One of "0.,%/@" for itself, where '0' stands for "#" and "?" too; one of "ymdhsa" for a run
  /// of that letter; or one of the constants below.
  char kind = kLiteral;
  std::string text;

  static constexpr char kLiteral = '"';
  static constexpr char kGeneral = 'G';
  static constexpr char kExponent = 'E';
  static constexpr char kHalfOfDay = 'P';
  static constexpr char kElapsed = '[';  ///< As "[hh]", whose text is "hh".
};

/// What stands between two semicolons.
struct FormatSection {
  std::vector<FormatToken> tokens;
  std::string comparison;  ///< As ">=", if the section has a condition.
  double operand = 0;
  bool is_korean = false;

  [[nodiscard]] bool has(std::string_view kinds) const;
};

using FormatCode = std::vector<FormatSection>;

/// Has at least one section. Colours and padding are left out.
[[nodiscard]] FormatCode parse_format_code(std::string_view code);

/// The code of a format that a workbook need not define. Dates and currencies among them depend on
/// the reader's country, and are given as in Korea or else as in the United States.
[[nodiscard]] std::string built_in_format(std::size_t id, bool is_korean);

}  // namespace sitekeep::content
