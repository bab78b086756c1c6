#include "common/web/links/module_imports.hpp"

#include <array>
#include <charconv>

#include "common/web/links/link.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::web {
namespace {

constexpr auto kJsWordBytes = ascii::kAlnum.with("_$#").with_range(0x80, 0xFF);
constexpr ascii::ByteSet kJsLineEnds{"\n\r"};

/// Splits source into words, literals and single punctuation marks, without its comments.
class JsLexer {
 public:
  explicit JsLexer(std::string_view source) : source_{source} {}

  /// Empty at the end. A template comes in pieces, around its substitutions.
  std::string_view next() {
    skip_space_and_comments();
    if (at_ >= source_.size()) return {};
    const std::size_t begin = at_;
    const char c = source_[at_++];
    if (kJsWordBytes.has(c)) {
      at_ = kJsWordBytes.skip(source_, at_);
    } else if (c == '"' || c == '\'') {
      skip_string(c);
    } else if (c == '`') {
      skip_template_piece();
    } else if (c == '{') {
      in_substitution_.push_back(false);
    } else if (c == '}' && !in_substitution_.empty()) {
      const bool resumes_template = in_substitution_.back();
      in_substitution_.pop_back();
      if (resumes_template) skip_template_piece();
    } else if (c == '/' && expects_operand()) {
      skip_regular_expression();
    } else if ((c == '+' || c == '-') && peek() == c) {
      ++at_;
    }
    const std::string_view token = source_.substr(begin, at_ - begin);
    track_conditions(token);
    return previous_ = token;
  }

 private:
  [[nodiscard]] char peek() const { return ascii::at(source_, at_); }
  [[nodiscard]] bool in_line() const { return at_ < source_.size() && !kJsLineEnds.has(peek()); }

  void skip_space_and_comments() {
    while (at_ < source_.size()) {
      at_ = ascii::kSpace.skip(source_, at_);
      const std::string_view rest = source_.substr(at_);
      if (rest.starts_with("//") || rest.starts_with("<!--")) {
        at_ = kJsLineEnds.find(source_, at_);
      } else if (rest.starts_with("/*")) {
        at_ += std::min(rest.find("*/", 2), rest.size()) + 2;
      } else {
        return;
      }
    }
  }

  void skip_string(char quote) {
    while (in_line()) {
      const char c = source_[at_++];
      if (c == quote) return;
      if (c == '\\') at_ += source_.substr(at_).starts_with("\r\n") ? 2 : 1;
    }
  }

  void skip_template_piece() {
    while (at_ < source_.size()) {
      const char c = source_[at_++];
      if (c == '`') return;
      if (c == '\\') ++at_;
      if (c == '$' && peek() == '{') {
        ++at_;
        in_substitution_.push_back(true);
        return;
      }
    }
  }

  void skip_regular_expression() {
    for (bool in_class = false; in_line();) {
      const char c = source_[at_++];
      if (c == '/' && !in_class) return;
      if (c == '\\') ++at_;
      if (c == '[' || c == ']') in_class = c == '[';
    }
  }

  void track_conditions(std::string_view token) {
    if (token == "(") {
      in_condition_.push_back(previous_ == "if" || previous_ == "while" || previous_ == "for");
    } else if (token == ")" && !in_condition_.empty()) {
      closed_condition_ = in_condition_.back();
      in_condition_.pop_back();
    }
  }

  /// Whether a slash here starts a regular expression, judged by the token before it.
  [[nodiscard]] bool expects_operand() const {
    if (previous_.empty() || previous_.ends_with('{')) return true;
    if (previous_ == ")") return closed_condition_;
    if (!kJsWordBytes.has(previous_.front())) return previous_.size() == 1 && previous_ != "]";
    return ascii::is_one_of(previous_, {"return", "typeof", "case", "in", "of", "instanceof",
                                        "void", "delete", "throw", "else", "do", "yield", "await"});
  }

  std::string_view source_;
  std::size_t at_ = 0;
  std::string_view previous_;
  std::vector<bool> in_substitution_;  ///< For each open brace.
  std::vector<bool> in_condition_;     ///< For each open parenthesis.
  bool closed_condition_ = false;
};

bool is_string_literal(std::string_view token) {
  return token.size() > 2 && token.front() == token.back() &&
         (token.front() == '"' || token.front() == '\'' || token.front() == '`');
}

std::string string_literal_value(std::string_view literal) {
  std::string_view rest = literal.substr(1, literal.size() - 2);
  std::string value;
  while (value += ascii::take_until(rest, '\\'), !rest.empty()) {
    const char c = rest.front();
    rest.remove_prefix(1);
    if (c != 'x' && c != 'u') {
      value += c;
      continue;
    }
    std::string_view hex = rest.substr(0, c == 'x' ? 2 : 4);
    if (rest.starts_with('{')) {
      hex = ascii::take_until(rest, '}').substr(1);
    } else {
      rest.remove_prefix(hex.size());
    }
    unsigned code_point = 0;
    std::from_chars(hex.data(), hex.data() + hex.size(), code_point, 16);
    append_code_point(value, code_point);
  }
  return value;
}

/// The latest tokens.
class TokenWindow {
 public:
  void push(std::string_view token) { tokens_[count_++ % tokens_.size()] = token; }
  /// 0 is the newest.
  [[nodiscard]] std::string_view back(std::size_t distance) const {
    return tokens_[(count_ - 1 - distance) % tokens_.size()];
  }
  /// Whether `expected` ends at `distance`, and is not a member of some object.
  [[nodiscard]] bool has(std::initializer_list<std::string_view> expected,
                         std::size_t distance) const {
    distance += expected.size();
    if (back(distance) == ".") return false;
    return std::ranges::all_of(expected, [&](auto token) { return back(--distance) == token; });
  }

 private:
  std::array<std::string_view, 16> tokens_{};
  std::size_t count_ = 0;
};

}  // namespace

std::vector<std::string> find_module_specifiers(std::string_view source) {
  std::vector<std::string> specifiers;
  if (source.find("port") == std::string_view::npos) return specifiers;  // No import, no export.
  JsLexer lexer{source};
  TokenWindow window;
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (specifiers.size() == kMaxLinks) break;
    window.push(token);
    if (is_string_literal(token)) {
      if (token.front() != '`' && (window.has({"import"}, 1) || window.has({"from"}, 1))) {
        specifiers.push_back(string_literal_value(token));
      }
    } else if (token == ")" || token == ",") {
      if (is_string_literal(window.back(1)) && window.has({"import", "("}, 2)) {
        specifiers.push_back(string_literal_value(window.back(1)));
      }
    } else if (window.has({",", "import", ".", "meta", ".", "url"}, 0) &&
               is_string_literal(window.back(6)) && window.has({"new", "URL", "("}, 7)) {
      const std::string url = string_literal_value(window.back(6));
      if (url.ends_with('/') || url.ends_with('.')) continue;  // A folder, to build URLs from.
      const bool bare = url.find(':') == std::string::npos && !url.starts_with('/') &&
                        !url.starts_with("./") && !url.starts_with("../");
      specifiers.push_back(bare ? "./" + url : url);
    }
  }
  return specifiers;
}

}  // namespace sitekeep::web
