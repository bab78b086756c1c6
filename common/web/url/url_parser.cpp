#include <charconv>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/encoding.hpp"
#include "common/web/text/utf8.hpp"
#include "common/web/url/host.hpp"
#include "common/web/url/percent_encoding.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::web {
namespace {

constexpr ascii::ByteSet kSlashes{"/\\"};
constexpr ascii::ByteSet kAuthorityEnd{"/\\?#"};
constexpr ascii::ByteSet kPathEnd{"?#"};
constexpr auto kSchemeBytes = ascii::kAlnum.with("+-.");
constexpr auto kNeedsCleaning = ascii::ByteSet{"\t\n\r"}.with_range(0x80, 0xFF);

/// Keeps every offset within 32 bits, however much the encoding expands the input.
constexpr std::size_t kMaxUrlInputBytes = std::size_t{1} << 26U;

std::string_view trim_controls(std::string_view text) {
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  while (!text.empty() && is_control(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_control(text.back())) text.remove_suffix(1);
  return text;
}

/// 1 for ".", 2 for "..", in any spelling; else 0.
int dot_count(std::string_view segment) {
  if (!segment.starts_with('.') && !segment.starts_with('%')) return 0;
  if (ascii::is_one_of(segment, {".", "%2e"})) return 1;
  return ascii::is_one_of(segment, {"..", ".%2e", "%2e.", "%2e%2e"}) ? 2 : 0;
}

}  // namespace

/// The basic URL parser, for the two special schemes http and https. It writes the serialization
/// as it goes, consuming `rest_` from the left.
class UrlParser {
 public:
  UrlParser(std::string_view input, std::string_view charset) : rest_{input}, charset_{charset} {}

  std::optional<Url> run(const Url* base) && {
    out().reserve(rest_.size() + (base != nullptr ? base->href_.size() : 1));
    std::optional<bool> https;
    const std::size_t colon = kSchemeBytes.skip(rest_);
    if (ascii::is_alpha(ascii::at(rest_, 0)) && ascii::at(rest_, colon) == ':') {
      if (!ascii::is_one_of(rest_.substr(0, colon), {"http", "https"})) return std::nullopt;
      https = colon == 5;
      rest_.remove_prefix(colon + 1);
      if (base != nullptr && base->is_https() != *https) base = nullptr;
    } else if (base == nullptr) {
      return std::nullopt;
    }

    if (base != nullptr && kSlashes.skip(rest_.substr(0, 2)) < 2) {
      parse_relative(*base);
    } else {
      if (!parse_authority(base != nullptr ? base->is_https() : *https)) return std::nullopt;
      parse_path("/");
      parse_query();
    }
    url_.fragment_begin_ = offset();
    if (!rest_.empty()) append_percent_encoded(out(), rest_, kFragmentSet);
    return std::move(url_);
  }

 private:
  std::string& out() { return url_.href_; }
  [[nodiscard]] std::uint32_t offset() const {
    return static_cast<std::uint32_t>(url_.href_.size());
  }
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void parse_relative(const Url& base) {
    out() = base.slice(0, base.path_begin_);
    url_.host_begin_ = base.host_begin_;
    url_.port_begin_ = base.port_begin_;
    url_.path_begin_ = base.path_begin_;
    const std::string_view path = base.path();
    if (rest_.empty() || kPathEnd.has(rest_.front())) {
      out() += path;
    } else {
      parse_path(kSlashes.has(rest_.front()) ? "/" : path.substr(0, path.rfind('/') + 1));
      parse_query();
      return;
    }
    const bool has_own_query = rest_.starts_with('?');
    parse_query();
    if (!has_own_query) out() += base.query();
  }

  bool parse_authority(bool https) {
    out() = https ? "https://" : "http://";
    take(kSlashes.skip(rest_));
    std::string_view authority = take(kAuthorityEnd.find(rest_));
    if (const std::size_t at = authority.rfind('@'); at != std::string_view::npos) {
      write_userinfo(authority.substr(0, at));
      authority.remove_prefix(at + 1);
    }
    const std::size_t bracket = authority.starts_with('[') ? ascii::find(authority, ']') : 0;
    const std::size_t colon = ascii::find(authority, ':', bracket);
    const auto host = parse_host(authority.substr(0, colon));
    if (!host) return false;
    url_.host_begin_ = offset();
    out() += *host;
    url_.port_begin_ = offset();
    if (colon + 1 < authority.size() && !write_port(authority.substr(colon + 1), https)) {
      return false;
    }
    url_.path_begin_ = offset();
    return true;
  }

  void write_userinfo(std::string_view userinfo) {
    const std::string_view name = ascii::take_until(userinfo, ':');
    if (name.empty() && userinfo.empty()) return;
    append_percent_encoded(out(), name, kUserinfoSet);
    if (!userinfo.empty()) out() += ':';
    append_percent_encoded(out(), userinfo, kUserinfoSet);
    out() += '@';
  }

  bool write_port(std::string_view digits, bool https) {
    std::uint16_t port = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), port);
    if (error != std::errc{} || end != digits.data() + digits.size()) return false;
    if (port != (https ? 443 : 80)) out() += ':' + std::to_string(port);
    return true;
  }

  /// `folder` begins and ends with a slash. So does the path written, before each segment.
  void parse_path(std::string_view folder) {
    out() += folder;
    std::string_view path = take(kPathEnd.find(rest_));
    if (!path.empty() && kSlashes.has(path.front())) path.remove_prefix(1);
    while (true) {
      const std::size_t end = kSlashes.find(path);
      const int dots = dot_count(path.substr(0, end));
      if (dots == 0) {
        append_percent_encoded(out(), path.substr(0, end), kPathSet);
        if (end < path.size()) out() += '/';
      } else if (dots == 2 && offset() > url_.path_begin_ + 1) {
        out().resize(out().rfind('/', out().size() - 2) + 1);
      }
      if (end == path.size()) return;
      path.remove_prefix(end + 1);
    }
  }

  void parse_query() {
    url_.query_begin_ = offset();
    const std::string_view query = take(rest_.find('#'));
    if (charset_ == kUtf8 || ascii::all_ascii(query)) {
      append_percent_encoded(out(), query, kQuerySet);
    } else {
      append_percent_encoded(out(), encode_text(query, charset_, "%26%23", "%3B"), kQuerySet);
    }
  }

  std::string_view rest_;
  std::string_view charset_;
  Url url_;
};

std::optional<Url> Url::parse(std::string_view input, const Url* base, std::string_view charset) {
  if (input.size() > kMaxUrlInputBytes) return std::nullopt;
  input = trim_controls(input);
  if (kNeedsCleaning.find(input) == input.size()) return UrlParser{input, charset}.run(base);
  std::string cleaned = valid_utf8(input);
  std::erase_if(cleaned, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  return UrlParser{cleaned, charset}.run(base);
}

std::optional<Url> Url::parse_header_value(std::string_view bytes, const Url& base) {
  constexpr auto kNotAscii = ascii::ByteSet{""}.with_range(0x80, 0xFF);
  std::string escaped;
  append_percent_encoded(escaped, bytes, kNotAscii);
  return parse(escaped, &base);
}

}  // namespace sitekeep::web
