#include "common/content/documents/office/shown_cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <span>
#include <utility>

#include "common/content/documents/office/package.hpp"
#include "common/content/documents/office/shown_date.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

using FormatTokens = std::span<const FormatToken>;

std::size_t index_of(FormatTokens tokens, char kind) {
  return static_cast<std::size_t>(std::ranges::find(tokens, kind, &FormatToken::kind) -
                                  tokens.begin());
}

std::size_t places_in(FormatTokens tokens) {
  return static_cast<std::size_t>(std::ranges::count(tokens, '0', &FormatToken::kind));
}

std::string general_number(double value) {
  if (value >= 1e-4 || value < 1e-9) return fmt::format("{:.15G}", value);
  auto text = fmt::format("{:.15f}", value);
  return text.erase(text.find_last_not_of('0') + 1);
}

/// The digits of `value` times ten to the `shift`, rounded half up in decimal, so that 1.005 is
/// 1.01. Zero has no digits.
std::string rounded_digits(double value, std::ptrdiff_t shift) {
  const auto written = fmt::format("{:.14e}", value);
  auto digits = "0" + written.substr(0, 1) + written.substr(2, 14);
  const auto kept = std::stoi(written.substr(17)) + shift + 2;
  if (kept <= 0) return {};
  digits.resize(static_cast<std::size_t>(kept) + 1, '0');
  bool carries = digits.back() >= '5';
  digits.pop_back();
  for (auto digit = digits.rbegin(); carries; ++digit) {
    carries = *digit == '9';
    *digit = carries ? '0' : static_cast<char>(*digit + 1);
  }
  return digits.erase(0, digits.find_first_not_of('0'));
}

/// Fills the places from the right. The first takes all digits that are left.
std::string fill_whole(FormatTokens tokens, std::string digits) {
  const auto first = index_of(tokens, '0');
  bool is_grouped = false;
  std::string shown;
  for (std::size_t at = first + 1; at + 1 < tokens.size(); ++at)
    is_grouped |= tokens[at].kind == ',' && tokens[at + 1].kind == '0';
  for (std::size_t at = tokens.size(), written = 0; at-- > 0;) {
    const auto& token = tokens[at];
    if (token.kind != '0' && (token.kind != ',' || at < first)) shown.insert(0, token.text);
    if (token.kind != '0') continue;
    if (digits.empty() && token.text == "0") digits = "0";
    for (bool takes = true; takes && !digits.empty(); takes = at == first) {
      if (is_grouped && written > 0 && written % 3 == 0) shown.insert(0, ",");
      shown.insert(0, 1, digits.back());
      digits.pop_back();
      ++written;
    }
  }
  return first == tokens.size() ? shown + digits : shown;
}

std::string shown_decimal(double value, FormatTokens tokens, std::ptrdiff_t shift) {
  const auto point = index_of(tokens, '.');
  const auto places = places_in(tokens.subspan(point));
  auto digits = rounded_digits(value, shift + static_cast<std::ptrdiff_t>(places));
  if (digits.size() < places) digits.insert(0, places - digits.size(), '0');
  std::string decimals;
  bool is_needed = false;
  for (const auto& token : tokens.subspan(point) | std::views::reverse) {
    if (token.kind == '0') {
      is_needed |= digits.back() != '0' || token.text == "0";
      if (is_needed) decimals.insert(0, 1, digits.back());
      digits.pop_back();
    } else if (token.kind != ',' && (token.kind != '.' || is_needed)) {
      decimals.insert(0, token.text);
    }
  }
  return fill_whole(tokens.first(point), digits) + decimals;
}

std::string shown_scientific(double value, FormatTokens tokens) {
  const auto mark = index_of(tokens, FormatToken::kExponent);
  const auto mantissa = tokens.first(mark);
  const auto whole = places_in(mantissa.first(index_of(mantissa, '.')));
  const auto step = std::max(static_cast<int>(whole), 1);
  const auto written = fmt::format("{:.{}e}", value, whole > 1 ? 14 : places_in(mantissa) - whole);
  auto exponent = std::stoi(written.substr(written.find('e') + 1));
  exponent -= (exponent % step + step) % step;
  const auto* positive = tokens[mark].text.ends_with('+') ? "E+" : "E";
  return shown_decimal(value, mantissa, -exponent) + (exponent < 0 ? "E-" : positive) +
         fill_whole(tokens.subspan(mark + 1), std::to_string(std::abs(exponent)));
}

std::string shown_fraction(double value, FormatTokens tokens) {
  const auto slash = index_of(tokens, '/');
  auto begin = slash;
  while (begin > 0 && tokens[begin - 1].kind == '0') --begin;
  std::string below;
  auto end = slash + 1;
  for (; end < tokens.size() && (tokens[end].kind == '0' || number_in(tokens[end].text, 0) > 0);)
    below += tokens[end++].text;
  const bool is_mixed = places_in(tokens.first(begin)) > 0;
  auto whole = is_mixed ? std::floor(value) : 0;
  const auto rest = value - whole;
  const auto error = [&](double by) { return std::abs(rest - std::round(rest * by) / by); };
  auto denominator = static_cast<double>(number_in(below, 0));
  if (denominator == 0) {
    denominator = 1;
    const auto limit = std::lround(std::pow(10, std::min<std::size_t>(below.size(), 4)));
    for (int by = 2; by < limit; ++by) {
      if (error(by) < error(denominator) - 1e-12) denominator = by;
    }
  }
  auto numerator = std::round(rest * denominator);
  if (is_mixed && numerator == denominator) whole += std::exchange(numerator, 0) / denominator;
  const bool is_whole = is_mixed && numerator == 0;
  return fill_whole(tokens.first(begin), is_whole && whole == 0 ? "0" : rounded_digits(whole, 0)) +
         (is_whole ? "" : fmt::format("{}/{}", numerator, denominator)) +
         fill_whole(tokens.subspan(end), "");
}

std::string shown_magnitude(double value, const FormatSection& section) {
  const FormatTokens tokens = section.tokens;
  if (!section.has("0")) {
    std::string shown;
    for (const auto& [kind, text] : tokens)
      shown += kind == FormatToken::kGeneral || kind == '@' ? general_number(value) : text;
    return shown;
  }
  if (section.has("E")) return shown_scientific(value, tokens);
  const auto slash = index_of(tokens, '/');
  if (slash > 0 && slash + 1 < tokens.size() && tokens[slash - 1].kind == '0' &&
      (tokens[slash + 1].kind == '0' || number_in(tokens[slash + 1].text, 0) > 0))
    return shown_fraction(value, tokens);
  std::ptrdiff_t shift = section.has("%") ? 2 : 0;
  for (std::size_t at = 1; at < tokens.size(); ++at) {  // A comma after the digits means 1,000.
    auto end = at;
    while (tokens[at - 1].kind == '0' && end < tokens.size() && tokens[end].kind == ',') ++end;
    if (end == tokens.size() || tokens[end].kind != '0')
      shift -= 3 * static_cast<std::ptrdiff_t>(end - at);
  }
  return shown_decimal(value, tokens, shift);
}

std::size_t section_for(double value, const FormatCode& code) {
  auto count = std::min<std::size_t>(code.size(), 3);
  if (count > 1 && code[count - 1].has("@")) --count;
  for (std::size_t at = 0; at + 1 < count; ++at) {
    std::string_view comparison = code[at].comparison;
    if (comparison.empty() && at == 0) comparison = count == 2 ? ">=" : ">";
    if (comparison.empty()) comparison = "<";
    const auto operand = code[at].operand;
    const char order = value == operand ? '=' : "<>"[value > operand ? 1 : 0];
    if (comparison.find(order) != std::string_view::npos) return at;
  }
  return count - 1;
}

}  // namespace

std::string shown_number(double value, const FormatCode& code, bool counts_from_1904) {
  const auto at = section_for(value, code);
  const auto& section = code[at];
  // The section for negative numbers writes its own sign.
  const bool writes_sign =
      (at == 1 && section.comparison.empty() && code[0].operand == 0) ||
      (at + 1 < code.size() && section.comparison.starts_with('<') && section.operand <= 0);
  const auto size = std::abs(value);
  const auto shown = section.has("ymdhsa[")
                         ? shown_date(section.has("yd") ? value : size, section, counts_from_1904)
                               .value_or(general_number(size))
                         : shown_magnitude(size, section);
  const bool is_signed =
      value < 0 && !writes_sign && shown.find_first_of("123456789") != std::string::npos;
  return is_signed ? "-" + std::string{web::ascii::trim(shown)} : shown;
}

std::string shown_text(std::string_view text, const FormatCode& code) {
  if (!code.back().has("@")) return std::string{text};
  std::string shown;
  for (const auto& token : code.back().tokens) shown += token.kind == '@' ? text : token.text;
  return shown;
}

}  // namespace sitekeep::content
