#include "common/web/links/css_references.hpp"

#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::web {
namespace {

constexpr auto kCssNameBytes = ascii::kAlnum.with("-_").with_range(0x80, 0xFF);
constexpr ascii::ByteSet kCssNewlines{"\n\r\f"};
constexpr auto kBadInCssUrl = ascii::ByteSet{"\"'(\\\x7F"}.with_range(1, 0x1F);

class CssScanner {
 public:
  CssScanner(std::string_view css, std::vector<Reference>& out) : css_{css}, out_{out} {}

  void run() {
    while (skip_space_and_comments()) {
      const bool after_import = prelude_ == Prelude::import;
      if (after_import) prelude_ = Prelude::other;
      const char c = css_[at_];
      if (c == '"' || c == '\'') {
        read_string(after_import || (!takes_strings_.empty() && takes_strings_.back()));
      } else if (at_name()) {
        read_name_or_function(after_import || prelude_ == Prelude::none);
      } else {
        ++at_;
        read_delimiter(c);
      }
    }
  }

  std::vector<std::size_t> computed_urls;

 private:
  enum class Prelude { none, import, other };

  [[nodiscard]] char peek(std::size_t ahead = 0) const { return ascii::at(css_, at_ + ahead); }
  [[nodiscard]] bool at_escape() const { return peek() == '\\' && !kCssNewlines.has(peek(1)); }
  [[nodiscard]] bool at_name() const { return kCssNameBytes.has(peek()) || at_escape(); }

  /// False at the end.
  bool skip_space_and_comments() {
    while (true) {
      at_ = ascii::kSpace.skip(css_, at_);
      if (peek() != '/' || peek(1) != '*') return at_ < css_.size();
      const std::size_t end = css_.find("*/", at_ + 2);
      at_ = end == std::string_view::npos ? css_.size() : end + 2;
    }
  }

  void skip_one_space() { at_ += peek() == '\r' && peek(1) == '\n' ? 2 : 1; }

  /// Appends the next byte or escape to value_.
  void read_character() {
    if (!at_escape()) {
      value_ += css_[at_++];
      return;
    }
    if (++at_ == css_.size()) return;
    if (ascii::hex_value(peek()) < 0) {
      value_ += css_[at_++];
      return;
    }
    char32_t code_point = 0;
    for (int digits = 0; digits < 6 && ascii::hex_value(peek()) >= 0; ++digits) {
      code_point = code_point * 16 + ascii::hex_value(css_[at_++]);
    }
    if (ascii::is_space(peek())) skip_one_space();
    append_code_point(value_, code_point);
  }

  void read_name() {
    value_.clear();
    while (at_name()) read_character();
  }

  void read_delimiter(char c) {
    if (c == '@') {
      read_name();
      prelude_ = ascii::equals(value_, "import") ? Prelude::import : Prelude::other;
    } else if (c == '#') {
      read_name();
    } else if (c == '(') {
      takes_strings_.push_back(false);
    } else if (c == ')' && !takes_strings_.empty()) {
      takes_strings_.pop_back();
    } else if (c == ';' || c == '{' || c == '}') {
      prelude_ = Prelude::none;
      takes_strings_.clear();
    }
  }

  void read_name_or_function(bool loads) {
    const std::size_t begin = at_;
    read_name();
    if (peek() != '(') return;
    if (!takes_strings_.empty() && takes_strings_.back() &&
        !ascii::is_one_of(value_, {"url", "type"}) && !ascii::ends_with(value_, "-gradient")) {
      computed_urls.push_back(begin);
    }
    at_ = ascii::kSpace.skip(css_, at_ + 1);
    if (ascii::equals(value_, "url") && peek() != '"' && peek() != '\'') {
      read_unquoted_url(loads);
    } else {
      takes_strings_.push_back(
          loads &&
          ascii::is_one_of(value_, {"url", "src", "image", "image-set", "-webkit-image-set"}));
    }
  }

  void read_string(bool is_url) {
    const char quote = css_[at_++];
    const std::size_t begin = at_;
    value_.clear();
    while (at_ < css_.size() && peek() != quote) {
      if (kCssNewlines.has(peek())) return;  // A bad string.
      if (peek() == '\\' && !at_escape()) {
        ++at_;
        skip_one_space();
      } else {
        read_character();
      }
    }
    if (is_url) add(begin, at_);
    if (at_ < css_.size()) ++at_;
  }

  void read_unquoted_url(bool loads) {
    const std::size_t begin = at_;
    value_.clear();
    while (at_ < css_.size() && peek() != ')' && peek() != ' ' &&
           (at_escape() || !kBadInCssUrl.has(peek()))) {
      read_character();
    }
    const std::size_t end = at_;
    at_ = ascii::kSpace.skip(css_, at_);
    if (loads && (at_ == css_.size() || peek() == ')')) add(begin, end);
    while (at_ < css_.size() && peek() != ')') read_character();  // The remnants of a bad URL.
    if (at_ < css_.size()) ++at_;
  }

  void add(std::size_t begin, std::size_t end) {
    if (!ascii::trim(value_).empty() && out_.size() < kMaxLinks)
      out_.push_back({begin, end, value_, Role::asset});
  }

  std::string_view css_;
  std::vector<Reference>& out_;
  std::size_t at_ = 0;
  std::string value_;  ///< The name, string or URL last read.
  Prelude prelude_ = Prelude::none;
  std::vector<bool> takes_strings_;  ///< For each open parenthesis: is a string in it a URL?
};

}  // namespace

void find_css_references(std::string_view css, std::vector<Reference>& out) {
  CssScanner{css, out}.run();
}

std::vector<std::size_t> find_computed_css_urls(std::string_view css) {
  std::vector<Reference> written;
  CssScanner scanner{css, written};
  scanner.run();
  return std::move(scanner.computed_urls);
}

}  // namespace sitekeep::web
