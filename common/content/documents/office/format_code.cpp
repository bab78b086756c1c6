#include "common/content/documents/office/format_code.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

void read_format_bracket(const std::string& inside, FormatSection& section) {
  static const RE2 kCondition{R"((<>|[<>]=?|=) *(-?[\d.]+))"};
  static const RE2 kCurrency{R"(\$([^-]*)-?(.*))"};
  static const RE2 kElapsed{"(?i)h+|m+|s+"};
  std::string symbol;
  std::string locale;
  if (RE2::FullMatch(inside, kCurrency, &symbol, &locale)) {
    section.tokens.push_back({.text = symbol});
    section.is_korean |= locale.ends_with("412") || locale.starts_with("ko");
  } else if (RE2::FullMatch(inside, kElapsed)) {
    section.tokens.push_back({FormatToken::kElapsed, web::ascii::lowered(inside)});
  } else {
    RE2::FullMatch(inside, kCondition, &section.comparison, &section.operand);
  }
}

FormatToken format_token(const std::string& text) {
  const auto lower = web::ascii::lowered(text);
  const char first = lower.front();
  if (first == '"') return {.text = text.substr(1, text.size() - 2)};
  if (first == '\\') return {.text = text.substr(1)};
  if (first == '_' || first == '*') return {.text = " "};
  if (lower == "general" || lower == "g/표준") return {FormatToken::kGeneral};
  if (lower == "am/pm" || lower == "a/p") return {FormatToken::kHalfOfDay, text};
  if (lower == "e+" || lower == "e-") return {FormatToken::kExponent, text};
  if (first == '#' || first == '?') return {'0', text};
  if (lower.starts_with("aaa") || std::string_view{"0.,%/@ymdhs"}.find(first) != std::string::npos)
    return {first, text};
  return {.text = text};
}

}  // namespace

bool FormatSection::has(std::string_view kinds) const {
  return std::ranges::any_of(tokens, [&](const FormatToken& token) {
    return kinds.find(token.kind) != std::string_view::npos;
  });
}

FormatCode parse_format_code(std::string_view code) {
  static const RE2 kToken{
      R"((?is)("[^"]*"|\[[^\]]*\]|[\\_*].|general|g/표준|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|a{3,}|.))"};
  FormatCode sections(1);
  re2::StringPiece rest{code.data(), code.size()};
  for (std::string text; RE2::Consume(&rest, kToken, &text);) {
    if (text == ";") {
      sections.emplace_back();
    } else if (text.size() > 1 && text.front() == '[') {
      read_format_bracket(text.substr(1, text.size() - 2), sections.back());
    } else {
      sections.back().tokens.push_back(format_token(text));
    }
  }
  return sections;
}

std::string built_in_format(std::size_t id, bool is_korean) {
  static const std::map<std::size_t, std::string_view> kCodes{{1, "0"},
                                                              {2, "0.00"},
                                                              {3, "#,##0"},
                                                              {4, "#,##0.00"},
                                                              {5, "$#,##0;($#,##0)"},
                                                              {6, "$#,##0;($#,##0)"},
                                                              {7, "$#,##0.00;($#,##0.00)"},
                                                              {8, "$#,##0.00;($#,##0.00)"},
                                                              {9, "0%"},
                                                              {10, "0.00%"},
                                                              {11, "0.00E+00"},
                                                              {12, "# ?/?"},
                                                              {13, R"(# ??/??)"},
                                                              {14, "m/d/yyyy"},
                                                              {15, "d-mmm-yy"},
                                                              {16, "d-mmm"},
                                                              {17, "mmm-yy"},
                                                              {18, "h:mm AM/PM"},
                                                              {19, "h:mm:ss AM/PM"},
                                                              {20, "h:mm"},
                                                              {21, "h:mm:ss"},
                                                              {22, "m/d/yyyy h:mm"},
                                                              {32, "h:mm"},
                                                              {33, "h:mm:ss"},
                                                              {37, "#,##0;(#,##0)"},
                                                              {38, "#,##0;(#,##0)"},
                                                              {39, "#,##0.00;(#,##0.00)"},
                                                              {40, "#,##0.00;(#,##0.00)"},
                                                              {41, "#,##0;(#,##0);-"},
                                                              {42, "$ #,##0;$ (#,##0);$ -"},
                                                              {43, "#,##0.00;(#,##0.00);-"},
                                                              {44, "$ #,##0.00;$ (#,##0.00);$ -"},
                                                              {45, "mm:ss"},
                                                              {46, "[h]:mm:ss"},
                                                              {47, "mm:ss.0"},
                                                              {48, "##0.0E+0"},
                                                              {49, "@"}};
  if (const auto found = kCodes.find(id); found != kCodes.end()) {
    if (!is_korean) return std::string{found->second};
    return replace_all(replace_all(found->second, "$", "₩"), "m/d/yyyy", "yyyy-mm-dd");
  }
  const bool is_date = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return is_date ? "yyyy-mm-dd" : "General";
}

}  // namespace sitekeep::content
