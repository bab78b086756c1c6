#include "report/html/escaping.hpp"

#include <fmt/format.h>

#include "common/web/url/percent_encoding.hpp"

namespace sitekeep::report {
namespace {

constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";
constexpr auto kSpecialInMarkup = web::ascii::ByteSet{"&<>\"\xEF"}.with_range(0, 0x1F);
constexpr auto kUrlDelimiters = web::kFragmentSet.with("'()\\&{}");

/// The length of a character at the start of `text` that XML forbids, or 0.
std::size_t forbidden_length(std::string_view text) {
  if (text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF")) return 3;
  const char c = text.front();
  return static_cast<unsigned char>(c) < ' ' && !web::ascii::is_space(c) ? 1 : 0;
}

/// "400px<width" is a media query, and "<width" a tag.
bool is_range_operator(std::string_view after) {
  const char next = web::ascii::at(after, 0);
  return next == ' ' || next == '=' || web::ascii::is_digit(next) || after.starts_with("width") ||
         after.starts_with("height");
}

}  // namespace

void append_markup_text(std::string& out, std::string_view text) {
  while (true) {
    const auto plain = kSpecialInMarkup.find(text);
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) return;
    const auto forbidden = forbidden_length(text);
    switch (text.front()) {
      case '&':
        out += "&amp;";
        break;
      case '<':
        out += "&lt;";
        break;
      case '>':
        out += "&gt;";
        break;
      case '"':
        out += "&quot;";
        break;
      case '\t':
        out += "&#9;";
        break;
      case '\n':
      case '\r':
      case '\f':
        out += "&#10;";
        break;
      default:
        out += forbidden > 0 ? kReplacementCharacter : text.substr(0, 1);
    }
    text.remove_prefix(std::max<std::size_t>(forbidden, 1));
  }
}

std::string markup_text(std::string_view text) {
  std::string out;
  append_markup_text(out, text);
  return out;
}

bool is_plain_markup_text(std::string_view text) {
  return kSpecialInMarkup.find(text) == text.size();
}

void append_attribute(std::string& out, std::string_view name, std::string_view value) {
  out += ' ';
  out += name;
  out += '=';
  out += '"';
  append_markup_text(out, value);
  out += '"';
}

std::string markup_proof_css(std::string_view css, bool for_xml) {
  std::string out;
  out.reserve(css.size());
  while (!css.empty()) {
    const char c = css.front();
    const char next = web::ascii::at(css, 1);
    std::size_t length = 1;
    if (const auto forbidden = forbidden_length(css); forbidden > 0) {
      out += kReplacementCharacter;
      length = forbidden;
    } else if (css.starts_with("<!--") || css.starts_with("\\\\")) {
      out += c == '<' ? " " : "\\\\";
      length = c == '<' ? 4 : 2;
    } else if (c == '\\' && (next == '<' || next == '&')) {
      out += next == '<' ? "\\3c " : "\\26 ";
      length = 2;
    } else if (c == '<' && !for_xml && is_range_operator(css.substr(1))) {
      out += web::ascii::is_alpha(next) ? "< " : "<";
    } else if (c == '<' || (c == '&' && (for_xml || next == '#' || web::ascii::is_alpha(next)))) {
      out += c == '<' ? "\\3c " : "\\26 ";
    } else if (c == '>' && out.ends_with("]]")) {
      out += " >";
    } else {
      out += c == '\f' ? '\n' : c;
    }
    css.remove_prefix(length);
  }
  return out;
}

std::string url_text(std::string_view bytes) {
  static constexpr auto kSet = kUrlDelimiters.with("%#?,");
  std::string out;
  web::append_percent_encoded(out, bytes, kSet);
  return out;
}

void append_tamed_url(std::string& out, std::string_view url) {
  web::append_percent_encoded(out, url, kUrlDelimiters);
  if (url.ends_with(',')) out.replace(out.size() - 1, 1, "%2C");  // A srcset would drop it.
}

std::string tamed_url(std::string_view url) {
  std::string out;
  append_tamed_url(out, url);
  return out;
}

std::string css_string_text(std::string_view text) {
  static constexpr auto kPlain = web::ascii::kAlnum.with(" -.,:/?=%_");
  std::string out;
  for (const char c : text) {
    if (kPlain.has(c) || !web::ascii::is_ascii(c)) {
      out += c;
    } else {
      out += fmt::format("\\{:x} ", static_cast<int>(c));
    }
  }
  return out;
}

}  // namespace sitekeep::report
